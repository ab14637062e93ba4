import type { BehaviorDecision } from '../decision.ts';
import type { Sleep } from '../frame.ts';
import type { ReadApi } from '../read-api.ts';
import { either, type Input, type Step } from './step.ts';

/** JavaScript lets `doTasks` pass for `doTasks()`, which would otherwise stand still without a word. */
export function runStep(step: Step, input: Input, api: ReadApi): BehaviorDecision {
  const decision = typeof step === 'function' ? step(input, api) : null;
  if (typeof decision === 'object' && decision !== null) return decision;
  throw new TypeError('a step must be a function that returns a decision, as in selector(reportBody(), doTasks())');
}

/** Runs each step to its end, in order. Fails as soon as one fails, and completes as the last does. */
export function sequence(...steps: Step[]): Step {
  let current = 0;
  return (input, api) => {
    while (current < steps.length) {
      const decision = runStep(steps[current], input, api);
      if (decision.status !== 'completed' || ++current === steps.length) return decision;
      // The next step should see what these Actions did, so it waits a frame.
      if (decision.actions?.length) return { actions: decision.actions };
    }
    return { status: 'completed' };
  };
}

/**
 * On every frame, does what the first step that does not fail does, so an earlier step takes over
 * as soon as it can. Fails when all do, with the last one's reason.
 */
export function selector(...steps: Step[]): Step {
  return (input, api) => {
    let retry: Sleep | undefined = {};
    let reason: string | undefined;
    for (const step of steps) {
      const decision = runStep(step, input, api);
      retry = retry && decision.sleep && either(retry, decision.sleep);
      if (decision.status !== 'failed') return { ...decision, sleep: retry };
      reason = decision.reason;
    }
    return { status: 'failed', reason, sleep: retry };
  };
}

/** Runs a fresh step from `make` each time the last one completes. Fails when one fails. */
export function repeat(make: () => Step): Step {
  let current: Step | undefined;
  return (input, api) => {
    const decision = runStep((current ??= make()), input, api);
    if (decision.status === 'completed' || decision.status === 'failed') current = undefined;
    return decision.status === 'completed' ? { actions: decision.actions } : decision;
  };
}
