import type { EventOf, EventType, GameEvent, VisualEventType } from './events.ts';
import type { GameState, Open } from './state.ts';

/** What a module is started with: a JSON object that fits its manifest's `[inputs]`. */
export type ModuleInputs = Record<string, unknown>;

/** The state now, and the events since the module's last call. It may be kept, to compare with a later one. */
export interface ObservationFrame {
  readonly state: GameState;
  /** Oldest first. */
  readonly events: readonly GameEvent[];
  /** How many older events were left out, after a long sleep. */
  readonly events_left_out: number;
  /** Like filtering `events`, but the others are never decoded. */
  eventsOfType<Type extends EventType>(type: Type): EventOf<Type>[];
}

export type Layer = Open<'reflex' | 'short' | 'meeting' | 'long' | 'fallback'>;

export type Underway =
  { readonly type: 'move'; readonly x: number; readonly y: number } | { readonly type: 'task'; readonly name: string };

export interface BehaviorInput<Inputs = ModuleInputs> extends ObservationFrame {
  /** Those of `events` that came from Perceptions. */
  readonly visual_events: readonly EventOf<VisualEventType>[];
  readonly inputs: Inputs;
  readonly layer: Layer;
  /** Set on the first call after another layer, or a meeting, had control. */
  readonly resumed: boolean;
  /** The move or task that this Behavior asked for, until it ends. Sending it again would be refused as a `repeat`. */
  readonly underway: Underway | null;
}

/**
 * Asks not to be called until the time or one of the events, whichever is first. With neither, the
 * module sleeps for the rest of the game. The events of the meantime come with the next frame.
 */
export interface Sleep {
  /** Game time, as in `state.time_ms + 500`. */
  until_ms?: number;
  events?: readonly EventType[];
}
