import { ClawclawBehavior, doTasks, fakeTasks, reportBody, selector } from 'ccl-sdk/behavior-plugin';
import type { BehaviorDecision, BehaviorInput, BehaviorReadApi } from 'ccl-sdk/behavior-plugin';

/** As `[inputs]` in ccl-module.toml declares them. */
interface Inputs {
  report: boolean;
}

export default class Diligent extends ClawclawBehavior<Inputs> {
  // A selector does the first of its steps that it can. Only lobsters have real tasks.
  work = selector(doTasks(), fakeTasks());
  plan = this.inputs.report ? selector(reportBody(), this.work) : this.work;

  decide(input: BehaviorInput<Inputs>, api: BehaviorReadApi): BehaviorDecision {
    for (const event of input.eventsOfType('task_completed')) console.log('finished', event.payload.task_name);
    return this.plan(input, api);
  }
}
