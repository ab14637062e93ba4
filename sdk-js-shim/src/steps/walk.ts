import type { BehaviorDecision } from '../decision.ts';
import { distance, type Point } from '../geometry.ts';
import type { ReadApi } from '../read-api.ts';
import type { Seat, Sighting } from '../state.ts';
import { attempt, busy, choose, halt, msAfter, notNow, orWake, type Input, type Step } from './step.ts';

/** Nearer than this to a goal is there. */
const ARRIVED_UNITS = 12;
/** A moving target is aimed at again once it is this far from the goal. */
const RETARGET_UNITS = 40;
/** Nothing announces that a player in view has moved, so a pursuer looks this often. */
const PURSUIT_SECS = 0.2;
const NUDGES = [
  [0, 0],
  [12, 12],
  [-12, 12],
  [12, -12],
  [-12, -12],
];

/** Walks to a point. Fails with the reason if the move is refused. */
export function walkTo(goal: Point): Step {
  return (input) => walk(input, goal);
}

export function walk(input: Input, goal: Point): BehaviorDecision {
  const { underway } = input;
  if (underway?.type === 'move' && underway.x === goal.x && underway.y === goal.y) return busy(input);
  if (distance(input.state.you, goal) <= ARRIVED_UNITS) return halt(input);
  return attempt(input, { type: 'move', x: goal.x, y: goal.y });
}

const roomNamed = (api: ReadApi, id: string) => api.rooms().find((room) => room.id === id);

/** Walks to the middle of a room. Fails with `unknown_room`. */
export function walkToRoom(id: string): Step {
  let room: Point | undefined;
  return (input, api) => {
    room ??= roomNamed(api, id);
    return room ? walk(input, room) : notNow('unknown_room');
  };
}

/** Stands still for this long after its first frame. */
export function wait(secs: number): Step {
  let untilMs: number | undefined;
  return (input) => {
    const first = untilMs === undefined;
    untilMs ??= msAfter(input, secs);
    if (input.state.time_ms >= untilMs) return { status: 'completed' };
    const { currently_moving, doing_task } = input.state.you;
    const mustStop = (first || input.resumed) && (currently_moving || doing_task);
    return { actions: mustStop ? [{ type: 'stop' }] : [], sleep: { until_ms: untilMs } };
  };
}

/**
 * Walks from room to room without end: through `rooms` in turn, or at random through the whole map
 * if there are none. Fails with `unknown_room`.
 */
export function patrol(rooms: readonly string[] = []): Step {
  let stops: (Point | undefined)[] | undefined;
  let visits = 0;
  let goal: Point | undefined;
  return (input, api) => {
    stops ??= rooms.map((id) => roomNamed(api, id));
    if (stops.includes(undefined)) return notNow('unknown_room');
    // Twice at most: the goal that is reached, and the next.
    for (let tries = 0; tries < 2; tries++) {
      goal ??= stops.length === 0 ? choose(api, api.rooms()) : stops[visits % stops.length];
      if (!goal) return notNow('unknown_room');
      const decision = walk(input, goal);
      if (decision.status !== 'completed') return decision;
      goal = undefined;
      visits += 1;
    }
    return busy(input);
  };
}

/**
 * Keeps about `gap` units behind a player without end, and goes to where they were last seen when they
 * are out of view. Fails with `target_lost` if they are not there or were never seen, or with `target_dead`.
 */
export function follow(seat: Seat, gap: number): Step {
  return (input, api) => {
    const player = inView(input, seat);
    const near = player && distance(input.state.you, player) <= gap;
    return near
      ? { actions: halt(input).actions, sleep: { until_ms: msAfter(input, PURSUIT_SECS) } }
      : pursue(input, api, seat);
  };
}

export function inView(input: Input, seat: Seat): Sighting | undefined {
  return input.state.visible_players.find((player) => player.seat === seat);
}

/** Heads for a player, or for where they were last seen. */
export function pursue(input: Input, api: ReadApi, seat: Seat): BehaviorDecision {
  if (input.state.nearby_corpses.some((body) => body.seat === seat)) return notNow('target_dead');
  const seen = inView(input, seat);
  const target = seen ?? api.lastSeen(seat);
  if (!target) return lost();
  const wake = seen ? { until_ms: msAfter(input, PURSUIT_SECS) } : { events: ['view_changed'] };
  if (input.underway?.type === 'move' && distance(input.underway, target) <= RETARGET_UNITS)
    return orWake(busy(input), wake);
  if (!seen && distance(input.state.you, target) <= RETARGET_UNITS) return lost();
  const goal = footing(api, target);
  return goal ? orWake(attempt(input, { type: 'move', ...goal }), wake) : lost();
}

const lost = () => notNow('target_lost', 'view_changed');

/** A player rounding a corner may be nearer to the wall than a move may end. */
function footing(api: ReadApi, near: Point): Point | undefined {
  for (const [dx, dy] of NUDGES) {
    const place = { x: near.x + dx, y: near.y + dy };
    if (api.walkable(place)) return place;
  }
  return undefined;
}
