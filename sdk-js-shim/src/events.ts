import type { Faction, Open, Role, Seat } from './state.ts';

type Fields = { readonly [field: string]: unknown };
type Place = { x: number; y: number; room: string };
/** A player's name and seat, as in `killer` and `killer_seat`. */
type Party<Field extends string, Absent = never> = Record<Field, string | Absent> &
  Record<`${Field}_seat`, Seat | Absent>;
/** A list of names, and their seats in the same order. */
type Parties<Field extends string> = Record<Field, string[]> & Record<`${Field}_seats`, Seat[]>;

/** Each event type's payload. Add a Perception's with `declare module 'ccl-sdk/module-input'`. */
export interface KnownPayloads {
  role_assigned: {
    role: Role;
    role_display_name: string;
    faction: Faction;
    role_target: string;
    assigned_tasks: unknown[];
  };
  crab_teammates: Parties<'teammates'>;
  game_started: Fields;
  task_assigned: { task_name: string };
  task_completed: { task_name: string };
  task_sabotaged: { task_name: string };
  tasks_changed: Fields;
  emergency_started: { task_name: string; room: string; remaining_secs: number };
  emergency_resolved: { task_name: string };
  kill: Party<'killer'> & Party<'victim'> & Place;
  you_died: { cause: Open<'killed' | 'exiled' | 'backfired'> } & Partial<Party<'killer', null>>;
  noise: Fields;
  wandering_speech: Party<'speaker'> & { text: string };
  meeting_start: Party<'reporter'> & Party<'victim'> & Parties<'dead'> & Parties<'speaking_order'> & Place;
  speech_your_turn: Fields;
  meeting_speech: Party<'speaker'> & { text: string };
  vote_phase_start: Fields;
  vote_cast: Party<'voter'>;
  meeting_ended: Party<'exiled', null> & Record<'tally' | 'tally_seats', Record<string, number>>;
  players_changed: Fields;
  view_changed: Fields;
  activity_ended: Fields;
  octopus_time_start: Fields;
  octopus_time_win: Fields;
  win_blocked_by_octopus: { blocked_winner: string };
  game_over: { winner: string; reason: string; roles: { name: string; seat: Seat; role: Role; faction: Faction }[] };
  /** For a Behavior, about its own Action. */
  action_refused: { action: string; reason: string };
  /** For a Perception, about its own event. */
  event_refused: { event: string; reason: string };
}

export type VisualEventType = `visual.${string}`;

/** Later games add types, so ignore one that you do not know. */
export type EventType = Open<keyof KnownPayloads>;

export interface EventOf<Type extends string> {
  readonly id: number;
  readonly type: Type;
  readonly tick: number;
  /** Who killed, spoke, voted or reported, or a payload's `seat`. Cheaper to read than the payload. */
  readonly actor: Seat | null;
  /** The victim, the exiled, or a payload's `target_seat`. */
  readonly target: Seat | null;
  /** Fetched when first read, which must be while the event is recent. */
  readonly payload: Type extends keyof KnownPayloads ? Readonly<KnownPayloads[Type]> : Fields;
}

/** Testing `type` narrows `payload`. */
export type GameEvent =
  { [Type in keyof KnownPayloads]: EventOf<Type> }[keyof KnownPayloads] | EventOf<VisualEventType>;
