import { distance, doTask, kill, patrol, type Sighting, type Step } from 'ccl-sdk/behavior-plugin';

import { dodge, threat } from './dodge.ts';
import type { Player } from './player.ts';

/** Does the most urgent thing, until it is done or something more urgent comes up. */
export async function actAsLobster(me: Player): Promise<void> {
  const [foe, stalker] = [enemy(me), threat(me)];
  const isCalled = () => enemy(me) ?? me.body;
  if (foe) await me.do(kill(foe.seat), () => enemy(me)?.seat !== foe.seat);
  else if (me.body) await me.report();
  else if (stalker) await dodge(me, stalker, isCalled);
  else if (me.mustRepair) await me.repair(() => isCalled() ?? threat(me));
  else await me.do(nearestTask(me), () => isCalled() ?? threat(me) ?? me.mustRepair);
}

/** Whom the warrior or the pistol should kill now. In Octopus Time there is nothing left to lose. */
function enemy(me: Player): Sighting | undefined {
  if (me.secsUntilKill > 0) return undefined;
  const { round, isOctopusTime } = me.memory;
  const chance = ({ seat }: Sighting) => (round.kills.some((it) => it.killer === seat) ? 1 : me.suspicion.of(seat));
  const [worst] = me.strangers.toSorted((a, b) => chance(b) - chance(a));
  if (!worst || (chance(worst) < me.inputs.strike_chance && !isOctopusTime)) return undefined;
  // With a body in view, a chase would let the killer report first.
  return me.body && distance(me.bot.state.you, worst) > me.bot.api.rule('kill_range') ? undefined : worst;
}

function nearestTask({ bot: { api, state } }: Player): Step {
  const open = state.your_tasks.filter(({ status }) => status === 'pending');
  const walks = open.map((task) => api.walkingDistance(state.you, task) ?? Infinity);
  return open.length > 0 ? doTask(open[walks.indexOf(Math.min(...walks))].name) : patrol();
}
