// Turns a Behavior's async `run` into one decision for each frame. A built module and a test's Scene both use it.

import { AwaitedStep } from './awaited-step.ts';
import { StepFailure, type Bot } from './bot.ts';
import type { BehaviorAction, BehaviorDecision } from './decision.ts';
import { deferred, type Deferred } from './deferred.ts';
import type { GameEvent } from './events.ts';
import type { Sleep } from './frame.ts';
import type { ReadApi } from './read-api.ts';
import { either, type Input, type Step } from './steps/step.ts';
import type { TimerQueue } from './timer-queue.ts';

/** Steps that end at once could follow each other for ever. Past this many, the next waits for a frame. */
const MAX_STEPS_PER_FRAME = 8;
/** A step that went on after one of these would undo it. */
const ACTIONS_THAT_REPLACE_A_STEP = new Set<BehaviorAction['type']>(['move', 'task', 'stop']);

export interface Runnable {
  run(bot: Bot<never>): unknown;
}

interface EventWait extends Deferred<GameEvent> {
  types: string[];
}

export class Plan {
  readonly #behavior: Runnable;
  readonly #api: ReadApi;
  readonly #timers: TimerQueue;
  /** By their types. Waits for the same types share a Promise, so that those which lose a race do not pile up. */
  readonly #eventWaits = new Map<string, EventWait>();
  #frameWait: Deferred<void> | null = null;
  #step: AwaitedStep | null = null;
  #input!: Input;
  #actions: BehaviorAction[] = [];
  #hasStarted = false;
  #ending: BehaviorDecision | { thrown: unknown } | null = null;

  constructor(behavior: Runnable, api: ReadApi, timers: TimerQueue) {
    this.#behavior = behavior;
    this.#api = api;
    this.#timers = timers;
  }

  /**
   * Settles what this frame settles, and gives the decision. The caller must run all Promise callbacks at
   * each `yield`, so that the author's code is waiting again before the next thing happens.
   */
  *decide(input: Input): Generator<void, BehaviorDecision> {
    this.#input = input;
    this.#actions = [];
    if (!this.#hasStarted) {
      this.#start();
      yield;
    } else if (this.#frameWait !== null) {
      this.#frameWait.resolve();
      this.#frameWait = null;
      yield;
    }
    // Events come before timers, so that code which wakes from a sleep is not given what happened during it.
    if (this.#eventWaits.size > 0) yield* this.#deliverEvents();
    if (this.#ending === null && this.#timers.nextDueMs() <= input.state.time_ms) {
      yield* this.#timers.fire(input.state.time_ms);
    }
    const running = this.#step === null ? { sleep: {} } : yield* this.#advanceSteps();

    const ending = this.#ending;
    if (ending === null) return { ...running, actions: this.#actions, sleep: this.#sleepAfter(running) };
    if ('thrown' in ending) throw ending.thrown;
    return { ...ending, actions: this.#actions };
  }

  #start(): void {
    this.#hasStarted = true;
    const complete = (result: unknown) => {
      this.#ending = { status: 'completed', result };
    };
    const fail = (thrown: unknown) => {
      if (thrown instanceof StepFailure) {
        // The log gives its source line, which an outcome has no room for.
        console.warn('run() ended with', thrown);
        this.#ending = { status: 'failed', reason: thrown.reason, result: thrown.result };
      } else {
        this.#ending = { thrown };
      }
    };
    new Promise((resolve) => resolve(this.#behavior.run(this.#makeBot()))).then(complete, fail);
  }

  #makeBot(): Bot<never> {
    const input = () => this.#input as Bot<never>['input'];
    return {
      get state() {
        return input().state;
      },
      get input() {
        return input();
      },
      api: this.#api,
      do: (step) => this.#do(step),
      act: (...actions) => this.#act(actions),
      sleep: (secs) => this.#sleep(secs),
      event: (...types) => this.#event(types) as Promise<never>,
      nextFrame: () => this.#nextFrame(),
    };
  }

  #do(step: Step): Promise<unknown> {
    if (typeof step !== 'function') {
      throw new TypeError("bot.do needs a step, as in bot.do(walkToRoom('lab')); send an Action with bot.act");
    }
    this.#step?.replace();
    this.#step = new AwaitedStep(step);
    return this.#step.promise;
  }

  #act(actions: BehaviorAction[]): Promise<void> {
    if (!actions.every((action) => typeof action?.type === 'string')) {
      throw new TypeError("bot.act needs Actions, as in bot.act({ type: 'report' }); run a step with bot.do");
    }
    if (actions.some((action) => ACTIONS_THAT_REPLACE_A_STEP.has(action.type))) {
      this.#step?.replace();
      this.#step = null;
    }
    this.#actions.push(...actions);
    return this.#nextFrame();
  }

  #sleep(secs: number): Promise<void> {
    if (typeof secs !== 'number' || Number.isNaN(secs)) throw new TypeError('bot.sleep needs a number of seconds');
    return new Promise((resolve) => void this.#timers.add(resolve, this.#input.state.time_ms, secs * 1000));
  }

  #event(types: string[]): Promise<GameEvent> {
    if (types.length === 0 || !types.every((type) => typeof type === 'string')) {
      throw new TypeError("bot.event needs one or more event types, as in bot.event('kill', 'meeting_start')");
    }
    const key = types.join();
    const wait = this.#eventWaits.get(key) ?? { ...deferred<GameEvent>(), types };
    this.#eventWaits.set(key, wait);
    return wait.promise;
  }

  #nextFrame(): Promise<void> {
    this.#frameWait ??= deferred();
    return this.#frameWait.promise;
  }

  /** One at a time, so that a loop which awaits a type gets every event of it. */
  *#deliverEvents(): Generator<void, void> {
    for (const event of this.#input.events) {
      if (this.#ending !== null) return;
      let wasAwaited = false;
      for (const [key, wait] of this.#eventWaits) {
        if (!wait.types.includes(event.type)) continue;
        this.#eventWaits.delete(key);
        wait.resolve(event);
        wasAwaited = true;
      }
      if (wasAwaited) yield;
    }
  }

  /** Gives the decision of the step that goes on. With no such step, it gives a sleep without end. */
  *#advanceSteps(): Generator<void, BehaviorDecision> {
    let mayGoOn = true;
    for (let count = 0; this.#step !== null && this.#ending === null; count++) {
      if (!mayGoOn || count === MAX_STEPS_PER_FRAME) return {};
      const step = this.#step;
      const decision = step.advance(this.#input, this.#api);
      const actions = decision.actions ?? [];
      this.#actions.push(...actions);
      // A step of the author's own may have called `bot.do` or `bot.act`, and so replaced itself.
      const isCurrent = this.#step === step;
      if (isCurrent && !step.hasEnded) return decision;
      if (isCurrent) this.#step = null;
      // The next step should see what these Actions did, so it waits a frame.
      mayGoOn = actions.length === 0;
      yield;
    }
    return { sleep: {} };
  }

  #sleepAfter(running: BehaviorDecision): Sleep | undefined {
    if (running.sleep == null || this.#frameWait !== null) return undefined;
    let sleep = either(running.sleep, { until_ms: this.#timers.nextDueMs() });
    for (const { types } of this.#eventWaits.values()) sleep = either(sleep, { events: types });
    return sleep;
  }
}
