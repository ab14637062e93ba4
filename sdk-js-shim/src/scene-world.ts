// The map, rules and first state of a test's Scene.

import type { Claim } from './claims.ts';
import type { GameEvent } from './events.ts';
import { distance, type Point } from './geometry.ts';
import type { LastSeen, ReadApi, Room } from './read-api.ts';
import type { GameState, Seat } from './state.ts';

type Writable<Value> = Value extends string ? Value : { -readonly [Key in keyof Value]: Writable<Value[Key]> };

/** A `GameState` that a test may change. */
export type SceneState = Writable<GameState>;

const SEATS = 10;
const ROOM_UNITS = 400;
const ROOM_IDS = ['west', 'middle', 'east'];
const RULES = new Map(
  Object.entries({
    speed: 120,
    vision_radius: 270,
    audio_radius: 400,
    kill_range: 110,
    task_range: 110,
    kill_cooldown_secs: 20,
    tick_ms: 100,
  }),
);

const ROOMS: Room[] = ROOM_IDS.map((id, index) => ({
  id,
  x: (index + 0.5) * ROOM_UNITS,
  y: ROOM_UNITS / 2,
  outline: [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ].map(([x, y]) => ({ x: (index + x) * ROOM_UNITS, y: y * ROOM_UNITS })),
  neighbours: ROOM_IDS.filter((_, other) => Math.abs(other - index) === 1),
}));

export function defaultState(): SceneState {
  const players = Array.from({ length: SEATS }, (_, index) => ({
    seat: index + 1,
    name: `Player ${index + 1}`,
    is_alive: true,
  }));
  const idle = { currently_moving: false, doing_task: false, remaining_secs: null, kill_cooldown_secs: null };
  return {
    tick: 0,
    time_ms: 0,
    phase: 'wandering',
    you: { ...players[0], role: 'shrimp_generic', faction: 'lobster', x: 200, y: 200, room: 'west', ...idle },
    visible_players: [],
    nearby_corpses: [],
    your_tasks: [],
    emergency: null,
    task_progress: { completed: 0, goal: 30 },
    all_players: players,
    meeting: null,
  };
}

function roomAt({ x, y }: Point): string | null {
  return y >= 0 && y < ROOM_UNITS ? (ROOM_IDS[Math.floor(x / ROOM_UNITS)] ?? null) : null;
}

export function sceneApi(
  state: GameState,
  lastSeen: ReadonlyMap<Seat, LastSeen>,
  history: readonly GameEvent[],
  claims: ReadonlyMap<string, readonly Claim[]>,
): ReadApi {
  const stored = new Map<string, string>();
  const walkable = (point: Point) => roomAt(point) !== null;
  return {
    rooms: () => [...ROOMS],
    taskSites: () => state.your_tasks.map(({ name, room, x, y }) => ({ name, kind: 'task', room, x, y })),
    roomAt,
    walkable,
    route: (_from, to) => (walkable(to) ? [{ x: to.x, y: to.y }] : null),
    walkingDistance: (from, to) => (walkable(to) ? distance(from, to) : null),
    lineOfSight: () => true,
    rule: ((name: string) => RULES.get(name) ?? null) as ReadApi['rule'],
    players: () => [...state.all_players],
    teammates: () => [],
    killsLeft: () => (state.you.kill_cooldown_secs === null ? 0 : null),
    alarmReady: () => false,
    lastSeen: (seat) => lastSeen.get(seat) ?? null,
    recentEvents: (most) => history.slice(Math.max(history.length - most, 0)),
    readClaims: (text) => [...(claims.get(text) ?? [])],
    nowMs: () => state.time_ms,
    random: () => 0.5,
    mark() {},
    store: {
      get(key) {
        const json = stored.get(key);
        return json === undefined ? undefined : JSON.parse(json);
      },
      set: (key, value) => stored.set(key, JSON.stringify(value)).has(key),
      delete: (key) => void stored.delete(key),
    },
  };
}
