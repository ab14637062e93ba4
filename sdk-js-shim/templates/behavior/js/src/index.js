// @ts-check
/** @import { BehaviorDecision, BehaviorInput, BehaviorReadApi } from 'ccl-sdk/behavior-plugin' */
import { ClawclawBehavior, doTasks, fakeTasks, reportBody, selector } from 'ccl-sdk/behavior-plugin';

export default class Diligent extends ClawclawBehavior {
  // A selector does the first of its steps that it can. Only lobsters have real tasks.
  work = selector(doTasks(), fakeTasks());
  // `[inputs]` in ccl-module.toml declares `report`.
  plan = this.inputs.report ? selector(reportBody(), this.work) : this.work;

  /**
   * @param {BehaviorInput} input
   * @param {BehaviorReadApi} api
   * @returns {BehaviorDecision}
   */
  decide(input, api) {
    for (const event of input.eventsOfType('task_completed')) console.log('finished', event.payload.task_name);
    return this.plan(input, api);
  }
}
