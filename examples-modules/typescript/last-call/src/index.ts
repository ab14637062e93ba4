import { ClawclawTrigger } from 'ccl-sdk/trigger-plugin';
import type { ObservationFrame, TriggerReadApi, TriggerResult } from 'ccl-sdk/trigger-plugin';

interface Inputs {
  spare_secs: number;
}

/** How soon it asks again, in case a higher reflex had control. */
const RETRY_MS = 1000;

export default class LastCall extends ClawclawTrigger<Inputs> {
  evaluate({ state }: ObservationFrame, api: TriggerReadApi): TriggerResult {
    const { emergency, you } = state;
    if (emergency === null || you.faction === 'crab') return { sleep: { events: ['emergency_started'] } };

    const walkSecs = (api.walkingDistance(you, emergency) ?? 0) / api.rule('speed');
    const slackSecs = emergency.remaining_secs - walkSecs - this.inputs.spare_secs;
    if (slackSecs <= 0) return { inputs: { task: emergency.task_name }, sleep: { until_ms: state.time_ms + RETRY_MS } };
    // Walking straight away from it uses up the slack twice as fast as standing still.
    return { sleep: { until_ms: state.time_ms + (slackSecs / 2) * 1000 } };
  }
}
