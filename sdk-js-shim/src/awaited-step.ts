import { REPLACED, StepFailure } from './bot.ts';
import type { BehaviorAction, BehaviorDecision } from './decision.ts';
import { deferred } from './deferred.ts';
import type { ReadApi } from './read-api.ts';
import { runStep } from './steps/combine.ts';
import type { Input, Step } from './steps/step.ts';

const MEETING_ACTIONS = new Set<BehaviorAction['type']>(['speech', 'skip', 'vote', 'think']);

/** A Behavior is woken when the phase changes, so this sleep ends with the meeting. */
const PAUSED: BehaviorDecision = { sleep: {} };

/** A step that `bot.do` was given, with the Promise of its end. */
export class AwaitedStep {
  readonly #step: Step;
  readonly #end = deferred<unknown>();
  /** Made in the author's call, so that a failure has that line. */
  readonly #origin = new Error();
  #hasBeenOffered = false;
  #isPaused = false;
  #hasEnded = false;

  constructor(step: Step) {
    this.#step = step;
  }

  get promise(): Promise<unknown> {
    return this.#end.promise;
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Gives the step a frame. If that ends it, its Promise is settled. */
  advance(input: Input, api: ReadApi): BehaviorDecision {
    const isFirstFrame = !this.#hasBeenOffered;
    this.#hasBeenOffered = true;
    // The step would take the refusal of an earlier Action for that of its own.
    if (isFirstFrame && input.eventsOfType('action_refused').length > 0) return {};

    const isMeeting = input.state.phase === 'meeting';
    if (this.#isPaused && isMeeting) return PAUSED;
    const frame: Input = this.#isPaused ? Object.create(input, { resumed: { value: true } }) : input;
    let decision: BehaviorDecision;
    try {
      decision = runStep(this.#step, frame, api);
    } catch (error) {
      this.#reject(error);
      return {};
    }

    // A meeting would refuse such an Action on every tick.
    this.#isPaused = isMeeting && !(decision.actions ?? []).every((action) => MEETING_ACTIONS.has(action.type));
    if (this.#isPaused) return PAUSED;
    if (decision.status === 'failed') this.#fail(decision.reason ?? 'failed', decision.result);
    if (decision.status === 'completed') {
      this.#hasEnded = true;
      this.#end.resolve(decision.result);
    }
    return decision;
  }

  replace(): void {
    // An author who never awaited the step has no use for this news.
    this.promise.catch(() => {});
    this.#fail(REPLACED);
  }

  #fail(reason: string, result?: unknown): void {
    this.#reject(Object.assign(new StepFailure(reason, result), { stack: this.#origin.stack }));
  }

  #reject(error: unknown): void {
    this.#hasEnded = true;
    this.#end.reject(error);
  }
}
