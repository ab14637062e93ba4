import { distance, nearest, type Point } from '../geometry.ts';
import type { ReadApi } from '../read-api.ts';
import type { Seat, Sighting } from '../state.ts';
import { attempt, halt, msAfter, notNow, orWake, type Input, type Step } from './step.ts';
import { inView, pursue, walk } from './walk.ts';

/** A threat that has been out of view for this long is shaken off. */
const SAFE_AFTER_MS = 2000;
/** How often a threat in view is looked at. */
const GLANCE_SECS = 0.5;
/** A victim may take a step before the server has the kill. */
const KILL_RANGE_SHARE = 0.85;
/** Whoever left the view this recently may be back, or may still see the victim. */
const WITNESS_MEMORY_MS = 1500;

/**
 * Who might see the player kill `victim` now: the others in view, and those who were a moment ago.
 * Teammates and the dead are left out.
 */
export function witnesses(input: Input, api: ReadApi, victim: Seat): Seat[] {
  const { you, time_ms } = input.state;
  const leftOut = [victim, you.seat, ...api.teammates()];
  const wasJustHere = (seat: Seat) => time_ms < (api.lastSeen(seat)?.time_ms ?? -Infinity) + WITNESS_MEMORY_MS;
  const living = api.players().filter((player) => player.is_alive);
  const seats = living.map((player) => player.seat).filter((seat) => !leftOut.includes(seat));
  return seats.filter((seat) => inView(input, seat) !== undefined || wasJustHere(seat));
}

/**
 * Reports a body in view. The meeting that follows ends a short Behavior or a reflex. Fails with
 * `no_body_in_view`, or with the reason for a refusal.
 */
export function reportBody(): Step {
  return (input) =>
    input.state.nearby_corpses.length === 0
      ? notNow('no_body_in_view', 'view_changed')
      : attempt(input, { type: 'report' });
}

/**
 * Chases a player and kills them, whoever is watching. Fails with `cannot_kill`, `teammate`,
 * `on_cooldown`, `target_lost` or `target_dead`, or with the reason for a refusal.
 */
export function kill(seat: Seat): Step {
  return (input, api) => {
    const { you } = input.state;
    if (input.eventsOfType('kill').some((event) => event.actor === you.seat && event.target === seat))
      return { status: 'completed' };
    const cooldown = you.kill_cooldown_secs;
    if (cooldown === null || api.killsLeft() === 0) return notNow('cannot_kill');
    if (api.teammates().includes(seat)) return notNow('teammate');
    if (cooldown > 0) return { status: 'failed', reason: 'on_cooldown', sleep: { until_ms: msAfter(input, cooldown) } };
    const prey = inView(input, seat);
    const inReach = prey && distance(you, prey) <= api.rule('kill_range') * KILL_RANGE_SHARE;
    return inReach ? orWake(attempt(input, { type: 'kill', seat }), { events: ['kill'] }) : pursue(input, api, seat);
  };
}

/**
 * Runs from one player, or with no seat from the nearest who is not a teammate, and completes once they
 * have been out of view for two seconds. Fails with `no_threat` if there is nobody to run from, or with `no_way_out`.
 */
export function flee(seat?: Seat): Step {
  let danger: Point | undefined;
  let seenMs = 0;
  let refuge: Point | undefined;
  return (input, api) => {
    const { you, time_ms } = input.state;
    const threat = seat == null ? nearestStranger(input, api) : inView(input, seat);
    if (threat) [danger, seenMs] = [threat, time_ms];
    if (!danger) return notNow('no_threat', 'view_changed');
    if (time_ms >= seenMs + SAFE_AFTER_MS) {
      danger = refuge = undefined;
      return halt(input);
    }
    const stillGood = refuge && input.underway && (headStart(api, you, refuge, danger) ?? -1) >= 0;
    if (!stillGood) refuge = bestRefuge(api, you, danger);
    return refuge
      ? orWake(walk(input, refuge), { until_ms: msAfter(input, GLANCE_SECS) })
      : notNow('no_way_out', 'view_changed');
  };
}

function nearestStranger({ state }: Input, api: ReadApi): Sighting | undefined {
  if (state.visible_players.length === 0) return undefined;
  const teammates = api.teammates();
  return nearest(
    state.you,
    state.visible_players.filter((player) => !teammates.includes(player.seat)),
  );
}

/** How much shorter the walk to `goal` is for the player than for the threat. */
function headStart(api: ReadApi, here: Point, goal: Point, danger: Point): number | null {
  const theirs = api.walkingDistance(danger, goal) ?? distance(danger, goal);
  const ours = api.walkingDistance(here, goal);
  return ours === null ? null : theirs - ours;
}

/** Of the rooms that are out of sight, the one with the best head start. */
function bestRefuge(api: ReadApi, here: Point, danger: Point): Point | undefined {
  let best: Point | undefined;
  let longest = -Infinity;
  for (const room of api.rooms()) {
    const lead = distance(room, here) > api.rule('vision_radius') ? headStart(api, here, room, danger) : null;
    if (lead !== null && lead >= longest) [best, longest] = [room, lead];
  }
  return best;
}
