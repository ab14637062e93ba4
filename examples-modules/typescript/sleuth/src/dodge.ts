// Keeping out of the reach of a lone player who comes straight at this one.

import { distance, walkTo, type Point, type Sighting } from 'ccl-sdk/behavior-plugin';

import type { Player } from './player.ts';

/** It runs from this many kill ranges. */
const ALARM_RANGES = 1.7;
/** How straight at the player the other must walk, and how nearly at them an escape may lead, as cosines. */
const MIN_AIM = 0.95;
const MAX_ESCAPE_AIM = 0.3;
/** A seat that is less likely than this to be a killer may come near. */
const MIN_KILLER_CHANCE = 0.12;
const RUN_SECS = 1;
/** A corner this near does not show which way a route leads. */
const CORNER_UNITS = 20;

export function threat(me: Player): Sighting | undefined {
  const { you, visible_players } = me.bot.state;
  if (visible_players.length !== 1 || !me.memory.isOnGuard) return undefined;
  const [other] = me.strangers;
  if (!other || me.suspicion.of(other.seat) < MIN_KILLER_CHANCE) return undefined;
  const step = me.memory.lastStep(other.seat);
  const isNear = distance(you, other) <= ALARM_RANGES * me.bot.api.rule('kill_range');
  return isNear && step && cosine(step, way(other, you)) > MIN_AIM ? other : undefined;
}

/** Runs towards one of its tasks, or else a room, until the other has not followed for a moment. */
export async function dodge(me: Player, other: Sighting, shouldStop: () => unknown): Promise<void> {
  const { api, state } = me.bot;
  const leadsAway = (goal: Point) => {
    const corner = api.route(state.you, goal)?.find((it) => distance(it, state.you) > CORNER_UNITS);
    return corner && cosine(way(state.you, corner), way(state.you, other)) < MAX_ESCAPE_AIM;
  };
  const goals: Point[] = [...state.your_tasks.filter(({ status }) => status === 'pending'), ...api.rooms()];
  const refuge = goals.find((goal) => distance(goal, state.you) > api.rule('vision_radius') && leadsAway(goal));
  if (!refuge) return me.bot.nextFrame();

  let untilSecs = me.memory.secs + RUN_SECS;
  await me.do(walkTo(refuge), () => {
    if (threat(me)) untilSecs = me.memory.secs + RUN_SECS;
    return me.memory.secs >= untilSecs || shouldStop();
  });
}

function way(from: Point, to: Point): Point {
  return { x: to.x - from.x, y: to.y - from.y };
}

/** Of the angle between two ways, or 0 if one has no length. */
function cosine(a: Point, b: Point): number {
  return (a.x * b.x + a.y * b.y) / (Math.hypot(a.x, a.y) * Math.hypot(b.x, b.y)) || 0;
}
