import { walkTo, wait } from 'ccl-sdk/behavior-plugin';

import { dodge, threat } from './dodge.ts';
import type { Player } from './player.ts';

/** A meeting ends an emergency too, so the fish reports when one has this long to run. */
const MIN_EMERGENCY_SECS = 8;

/** The fish gets itself suspected by being found over a body that it did not report. */
export async function actAsFish(me: Player): Promise<void> {
  const [body, stalker] = [me.body, threat(me)];
  const isPressed = () => (me.bot.state.emergency?.remaining_secs ?? Infinity) < MIN_EMERGENCY_SECS;
  if (body && isPressed()) {
    await me.report();
  } else if (body) {
    await me.do(walkTo(body), isPressed);
    await me.do(wait(MIN_EMERGENCY_SECS), isPressed);
  } else if (stalker) {
    await dodge(me, stalker, () => me.body);
  } else if (me.mustRepair) {
    await me.repair(() => me.body);
  } else {
    await me.pretend(() => me.body ?? threat(me) ?? me.mustRepair);
  }
}
