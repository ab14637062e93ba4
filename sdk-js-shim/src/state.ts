import type { Point } from './geometry.ts';

/** A player's number, from 1. */
export type Seat = number;

/** The known names, or one that a later game adds. */
export type Open<Known extends string> = Known | (string & {});

export type Phase = Open<'wandering' | 'meeting' | 'game_over'>;
export type Faction = Open<'lobster' | 'crab' | 'neutral'>;
export type Role = Open<
  'shrimp_generic' | 'shrimp_warrior' | 'shrimp_pistol' | 'crab_generic' | 'neutral_paradise_fish' | 'neutral_octopus'
>;

/** All that the player sees at one moment. Each field is decoded when it is first read. */
export interface GameState {
  readonly tick: number;
  /** Game time, which starts at 0. */
  readonly time_ms: number;
  readonly phase: Phase;
  readonly you: You;
  readonly visible_players: readonly Sighting[];
  readonly nearby_corpses: readonly Sighting[];
  /** Completed tasks stay listed. A crab's are its sabotage tasks. */
  readonly your_tasks: readonly Task[];
  readonly emergency: Emergency | null;
  /** It changes only when a meeting ends. */
  readonly task_progress: TaskProgress;
  readonly all_players: readonly Player[];
  readonly meeting: Meeting | null;
}

export interface Player {
  readonly seat: Seat;
  readonly name: string;
  /** True until you learn otherwise. */
  readonly is_alive: boolean;
}

export interface You extends Player, Point {
  readonly role: Role;
  readonly faction: Faction;
  /** `hallway` in a corridor. */
  readonly room: string;
  readonly currently_moving: boolean;
  readonly doing_task: boolean;
  /** Of the move or task under way. */
  readonly remaining_secs: number | null;
  /** Null for a role that cannot kill. */
  readonly kill_cooldown_secs: number | null;
}

/** A player or a body in view. */
export interface Sighting extends Point {
  readonly seat: Seat;
  readonly name: string;
  readonly room: string;
}

export interface Task extends Point {
  readonly name: string;
  readonly room: string;
  readonly status: 'pending' | 'completed';
}

export interface Emergency extends Point {
  readonly task_name: string;
  readonly remaining_secs: number;
  readonly room: string;
}

export interface TaskProgress {
  readonly completed: number;
  readonly goal: number;
}

export interface Meeting {
  readonly sub_phase: Open<'speech' | 'vote'>;
  readonly current_speaker: string | null;
  readonly current_speaker_seat: Seat | null;
  /** Of the turn or the vote. */
  readonly remaining_secs: number | null;
  readonly alive_players: readonly Player[];
}
