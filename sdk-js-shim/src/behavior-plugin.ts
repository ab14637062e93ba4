import type { ReadApi } from './read-api.ts';

export { ClawclawBehavior } from './behavior.ts';
export { StepFailure, type Bot } from './bot.ts';
export type { BehaviorAction, BehaviorDecision } from './decision.ts';
export * from './module-input.ts';
export { repeat, selector, sequence } from './steps/combine.ts';
export { flee, kill, reportBody, witnesses } from './steps/danger.ts';
export type { Step } from './steps/step.ts';
export { doTask, doTasks, fakeTask, fakeTasks, pretendAt, sabotage, triggerAlarm } from './steps/tasks.ts';
export { follow, patrol, wait, walkTo, walkToRoom } from './steps/walk.ts';
export { refusal } from './underway.ts';

export type BehaviorReadApi = ReadApi;
