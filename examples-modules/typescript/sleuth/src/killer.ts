// How a crab or the octopus spends a round.

import { distance, follow, nearest, patrol, pretendAt, sabotage, walkTo, witnesses } from 'ccl-sdk/behavior-plugin';
import type { Point, Sighting } from 'ccl-sdk/behavior-plugin';

import { dodge, threat } from './dodge.ts';
import type { Player } from './player.ts';

/** Shares of the kill range. It strikes within the first, in case its victim takes a step. */
const STRIKE_SHARE = 0.95;
/** It walks as if to pass by at this distance, since whoever is walked straight at may run. */
const PASSING_SHARE = 0.75;
/** From this near it sees almost all that its victim sees, so it creeps that close to one who stands still. */
const CLOSE_SHARE = 0.35;
/** A victim who has gone this far cannot be passed at the planned point. */
const MOVED_UNITS = 20;
/** Players run at one speed, so a chase that lasts this long will not succeed. */
const CHASE_SECS = 5;
const RESPITE_SECS = 3;
/** A crab sabotages only with this much of its cooldown left, so as not to miss a kill. */
const MIN_SABOTAGE_SECS = 14;
/** The octopus has only to outlive the others. It earns their trust while more than this many live. */
const OCTOPUS_CROWD = 8;
/** A getaway leads at least this many vision radii from the body. */
const GETAWAY_RADII = 2.5;

/** Does the most urgent thing, until it is done or something more urgent comes up. */
export async function actAsKiller(me: Player): Promise<void> {
  const { api, state } = me.bot;
  const [victim, stalker] = [prey(me), threat(me)];
  const isCrab = state.you.faction === 'crab';
  const canAlarm = () => isCrab && !me.bot.state.emergency && api.alarmReady();
  const isCalled = () => me.body ?? (isHunting(me) || canAlarm());

  if (me.body) await leave(me, me.body);
  else if (canAlarm()) await me.bot.act({ type: 'trigger_alarm' });
  else if (victim && isHunting(me)) await hunt(me, victim);
  else if (me.mustRepair) await me.repair(() => me.body);
  else if (isHunting(me)) await me.do(patrol(), () => me.body ?? prey(me) ?? (canAlarm() || me.mustRepair));
  else if (stalker) await dodge(me, stalker, isCalled);
  else if (isCrab && !api.alarmReady() && me.secsUntilKill >= MIN_SABOTAGE_SECS) await me.do(sabotage(), isCalled);
  else await me.pretend(() => isCalled() || threat(me) || me.mustRepair);
}

function isHunting(me: Player): boolean {
  if (me.bot.state.you.faction === 'crab') return me.secsUntilKill <= me.inputs.stalk_secs;
  return me.secsUntilKill === 0 && (me.memory.isOctopusTime || me.memory.round.living.length <= OCTOPUS_CROWD);
}

/** A stranger who is alone. In Octopus Time nobody can report, so anyone will do. */
function prey(me: Player): Sighting | undefined {
  const { strangers } = me;
  return strangers.length === 1 || me.memory.isOctopusTime ? nearest(me.bot.state.you, strangers) : undefined;
}

async function hunt(me: Player, victim: Sighting): Promise<void> {
  const { bot, memory } = me;
  const { seat } = victim;
  const range = bot.api.rule('kill_range');
  const giveUpSecs = memory.secs + me.secsUntilKill + CHASE_SECS;
  const isOver = () => bot.state.phase !== 'wandering' || prey(me)?.seat !== seat || memory.secs >= giveUpSecs;
  const isWithin = (share: number) => distance(bot.state.you, prey(me) ?? victim) <= range * share;
  const isUnseen = () => memory.isOctopusTime || witnesses(bot.input, bot.api, seat).length === 0;
  const canStrike = () => me.secsUntilKill === 0 && isWithin(STRIKE_SHARE) && isUnseen();

  const passing = beside(me, victim, range * PASSING_SHARE);
  const hasMoved = () => distance(prey(me) ?? victim, victim) > MOVED_UNITS;
  if (passing) await me.do(walkTo(passing), () => isOver() || canStrike() || hasMoved());
  await me.do(follow(seat, range * PASSING_SHARE), () => isOver() || canStrike());
  await me.do(follow(seat, 0), () => isOver() || isWithin(CLOSE_SHARE) || !memory.isStanding(seat));

  if (!isOver() && canStrike()) {
    await bot.act({ type: 'kill', seat, thinking: 'Nobody is watching.' });
  } else if (memory.secs >= giveUpSecs) {
    await me.do(patrol(), () => me.body ?? memory.secs >= giveUpSecs + RESPITE_SECS);
  } else {
    await bot.nextFrame();
  }
}

/** Walks away from its own side's victim. If it is found there, or saw a rival kill, reporting looks better. */
async function leave(me: Player, body: Sighting): Promise<void> {
  const { api } = me.bot;
  const radius = api.rule('vision_radius');
  const isRivals = me.memory.round.kills.some((it) => it.victim === body.seat && !me.memory.team.includes(it.killer));
  const isFound = () => me.body && me.strangers.some((it) => distance(it, body) <= radius && api.lineOfSight(it, body));
  const far = api.taskSites().filter((it) => it.kind === 'task' && distance(it, body) > radius * GETAWAY_RADII);
  if (isRivals || isFound() || far.length === 0) return me.report();
  const hideout = far[Math.floor(api.random() * far.length)];
  await me.do(pretendAt(hideout), () => isFound() || (!me.body && isHunting(me) && prey(me)));
}

/** Where a straight walk touches the circle of this radius around the target, if nothing is in the way. */
function beside({ bot: { api, state } }: Player, target: Point, radius: number): Point | undefined {
  const { you } = state;
  const gap = distance(you, target);
  if (gap <= radius) return undefined;
  const [heading, turn] = [Math.atan2(target.y - you.y, target.x - you.x), Math.asin(radius / gap)];
  const length = gap * Math.cos(turn);
  return [heading + turn, heading - turn]
    .map((angle) => ({ x: you.x + length * Math.cos(angle), y: you.y + length * Math.sin(angle) }))
    .find((at) => api.walkable(at) && api.lineOfSight(you, at) && api.lineOfSight(at, target));
}
