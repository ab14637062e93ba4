import type { BehaviorDecision } from './decision.ts';
import type { BehaviorInput, ModuleInputs } from './frame.ts';
import { ClawclawModule } from './module.ts';
import type { ReadApi } from './read-api.ts';

export type { BehaviorAction, BehaviorDecision } from './decision.ts';
export * from './module-input.ts';
export { repeat, selector, sequence } from './steps/combine.ts';
export { flee, kill, reportBody } from './steps/danger.ts';
export type { Step } from './steps/step.ts';
export { doTask, doTasks, fakeTask, pretendAt, sabotage, triggerAlarm } from './steps/tasks.ts';
export { follow, patrol, wait, walkTo, walkToRoom } from './steps/walk.ts';
export { refusal } from './underway.ts';

export type BehaviorReadApi = ReadApi;

/** Decides what the player does. Export a subclass as the module's default. */
export abstract class ClawclawBehavior<Inputs = ModuleInputs> extends ClawclawModule<Inputs> {
  /**
   * Called at most once a tick. An Action gets no receipt: later frames tell what happened, and an
   * `action_refused` event tells what did not.
   */
  abstract decide(input: BehaviorInput<Inputs>, api: BehaviorReadApi): BehaviorDecision;
}
