// The steps make the same decisions as those in sdk-rust/src/steps. Change the two together.

import type { BehaviorAction, BehaviorDecision } from '../decision.ts';
import type { BehaviorInput, Sleep } from '../frame.ts';
import type { ReadApi } from '../read-api.ts';
import { refusal } from '../underway.ts';

export type Input = BehaviorInput<unknown>;

/**
 * A job that takes several frames. Make it once, keep it in a field, and call it on each frame until
 * it completes or fails. One that fails may set `sleep`, to tell a `selector` when to try it again.
 */
export type Step = (input: BehaviorInput<unknown>, api: ReadApi) => BehaviorDecision;

/** A step looks again after this long, in case a server lost its Action. */
const RECHECK_SECS = 3;
const PASSING_REFUSALS = new Set(['repeat', 'rate_limited', 'wrong_phase']);

export function msAfter(input: Input, secs: number): number {
  return input.state.time_ms + Math.ceil(secs * 1000);
}

/** Wakes when either would. */
export function either(first: Sleep, second: Sleep): Sleep {
  const until = Math.min(first.until_ms ?? Infinity, second.until_ms ?? Infinity);
  const known = first.events ?? [];
  const events = second.events ? known.concat(second.events.filter((type) => !known.includes(type))) : known;
  return until === Infinity ? { events } : { until_ms: until, events };
}

/** Shortens a decision's sleep, if it has one, so that it also ends when `wake` would. */
export function orWake(decision: BehaviorDecision, wake: Sleep): BehaviorDecision {
  return decision.sleep ? { ...decision, sleep: either(decision.sleep, wake) } : decision;
}

/** Sleeps until the player's move or task is over. */
export function busy(input: Input, actions?: BehaviorAction[]): BehaviorDecision {
  return { actions, sleep: { until_ms: msAfter(input, RECHECK_SECS), events: ['activity_ended', 'action_refused'] } };
}

/** Sends the Action, unless the last of its type was refused for a reason that would hold again. */
export function attempt(input: Input, action: BehaviorAction): BehaviorDecision {
  const reason = refusal(input, action.type);
  if (reason === null || PASSING_REFUSALS.has(reason)) return busy(input, [action]);
  return { status: 'failed', reason, sleep: { until_ms: msAfter(input, RECHECK_SECS) } };
}

/** Fails, until one of these events makes it worth another try. */
export function notNow(reason: string, ...events: string[]): BehaviorDecision {
  return { status: 'failed', reason, sleep: { events } };
}

/** Completes, and leaves no walk behind. */
export function halt(input: Input): BehaviorDecision {
  return input.state.you.currently_moving
    ? { status: 'completed', actions: [{ type: 'stop' }] }
    : { status: 'completed' };
}

export function choose<Item>(api: ReadApi, items: readonly Item[]): Item | undefined {
  return items[Math.floor(api.random() * items.length)];
}
