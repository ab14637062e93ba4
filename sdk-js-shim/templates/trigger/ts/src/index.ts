import { ClawclawTrigger } from 'ccl-sdk/trigger-plugin';
import type { ObservationFrame, TriggerReadApi, TriggerResult } from 'ccl-sdk/trigger-plugin';

export default class SawKill extends ClawclawTrigger {
  evaluate(frame: ObservationFrame, api: TriggerReadApi): TriggerResult {
    for (const { actor } of frame.eventsOfType('kill')) {
      const isFoe = actor !== null && actor !== frame.state.you.seat && !api.teammates().includes(actor);
      // These are the inputs of the Behavior that ccl-module.toml names.
      if (isFoe) return { inputs: { seat: actor } };
    }
    // Asleep, a module costs nothing. Return null to be called on every tick.
    return { sleep: { events: ['kill'] } };
  }
}
