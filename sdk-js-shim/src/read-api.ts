import type { Claim } from './claims.ts';
import type { GameEvent } from './events.ts';
import type { Point } from './geometry.ts';
import type { Open, Player, Seat } from './state.ts';

/** Its `x` and `y` are a walkable point well inside it. */
export interface Room extends Point {
  readonly id: string;
  readonly outline: readonly Point[];
  /** The rooms that a corridor or a door leads to. */
  readonly neighbours: readonly string[];
}

export interface TaskSite extends Point {
  readonly name: string;
  readonly kind: Open<'task' | 'sabotage' | 'emergency'>;
  readonly room: string;
}

export interface LastSeen extends Point {
  readonly room: string;
  readonly time_ms: number;
}

export type RuleName =
  'speed' | 'vision_radius' | 'audio_radius' | 'kill_range' | 'task_range' | 'kill_cooldown_secs' | 'tick_ms';

/** JSON values that outlive an instance. Private to one seat, module and game, and empty at first. */
export interface Store {
  get<Value = unknown>(key: string): Value | undefined;
  /** False means that the store is full, and nothing changed. */
  set(key: string, value: unknown): boolean;
  delete(key: string): void;
}

/** What this player knows. Every call costs fuel, and none blocks. */
export interface ReadApi {
  /** Every room but the corridors. */
  rooms(): Room[];
  taskSites(): TaskSite[];
  /** `hallway` in a corridor, and null in a wall. */
  roomAt(point: Point): string | null;
  walkable(point: Point): boolean;
  /** The corners of the shortest walk, ending with its goal. */
  route(from: Point, to: Point): Point[] | null;
  walkingDistance(from: Point, to: Point): number | null;
  /** Whether no wall is between two points, however far apart they are. */
  lineOfSight(from: Point, to: Point): boolean;
  /** `speed` is in units a second. */
  rule(name: RuleName): number;
  rule(name: string): number | null;

  players(): Player[];
  /** The other seats known to be on your side. */
  teammates(): Seat[];
  /** Null when there is no limit. */
  killsLeft(): number | null;
  alarmReady(): boolean;
  lastSeen(seat: Seat): LastSeen | null;
  /** The newest events that this module may see, oldest first. */
  recentEvents(most: number): GameEvent[];
  /**
   * The claims in a speech in English or Chinese, in the order in which they are made. `speakerSeat` is
   * who "I" is. A module whose code names this needs ccl 0.9.0 or later.
   */
  readClaims(text: string, speakerSeat: Seat): Claim[];

  /** Game time, which starts at 0. `Date.now()` is the same. */
  nowMs(): number;
  /** At least 0 and below 1, from this instance's seed. `Math.random()` is the same. */
  random(): number;

  /** Draws on the replay's map. A line goes through all the points, and a circle around the first, through the second. */
  mark(shape: 'point' | 'line' | 'circle', points: readonly Point[], label?: string): void;
  readonly store: Store;
}
