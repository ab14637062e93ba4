// The engine never runs the callbacks of its own Promises, and gives a script no way to. So this class takes
// the global's place, and the build rewrites `async` and `await` into uses of it.

/* oxlint-disable no-thenable -- it is a Promise */

import { addMicrotask, eventLoop } from './event-loop.ts';
import { placeOfError } from './places.ts';

type Callback = (value: unknown) => unknown;
type Executor = (resolve: Callback, reject: Callback) => unknown;

/** Rejected Promises that nothing has awaited or caught yet, with their reasons, oldest first. */
export const unhandledRejections = new Map<GamePromise, unknown>();

/** A reason that is not an Error has no stack, so the author's line is noted as it is rejected. */
let lastPlainRejection: { reason: unknown; place: string } | null = null;

export function placeOfRejection(reason: unknown): string | null {
  return lastPlainRejection !== null && Object.is(lastPlainRejection.reason, reason) ? lastPlainRejection.place : null;
}

function notePlace(reason: unknown): void {
  const place = reason instanceof Error ? null : placeOfError(new Error());
  if (place !== null) lastPlainRejection = { reason, place };
}

export class GamePromise {
  #state: 'pending' | 'fulfilled' | 'rejected' = 'pending';
  #value: unknown;
  #isHandled = false;
  /** What to run once it settles. */
  #reactions: (() => void)[] | null = null;

  constructor(executor: Executor) {
    if (typeof executor !== 'function') throw new TypeError('new Promise needs a function');
    this.#runExecutor(executor);
  }

  get [Symbol.toStringTag](): string {
    return 'Promise';
  }

  then(onFulfilled?: Callback | null, onRejected?: Callback | null): GamePromise {
    return new (this.constructor as typeof GamePromise)((resolve, reject) => {
      this.#subscribe(() => {
        const isFulfilled = this.#state === 'fulfilled';
        const callback = isFulfilled ? onFulfilled : onRejected;
        try {
          if (typeof callback === 'function') resolve(callback(this.#value));
          else if (isFulfilled) resolve(this.#value);
          else reject(this.#value);
        } catch (error) {
          reject(error);
        }
      });
    });
  }

  catch(onRejected?: Callback | null): GamePromise {
    return this.then(null, onRejected);
  }

  finally(onSettled?: (() => unknown) | null): GamePromise {
    if (typeof onSettled !== 'function') return this.then();
    const cleanUpAnd = (passOn: () => unknown) => GamePromise.resolve(onSettled()).then(passOn);
    return this.then(
      (value) => cleanUpAnd(() => value),
      (reason) =>
        cleanUpAnd(() => {
          throw reason;
        }),
    );
  }

  static resolve(value?: unknown): GamePromise {
    // Libraries pass this function around without its class.
    const Class = typeof this === 'function' ? this : GamePromise;
    return value instanceof GamePromise && value.constructor === Class ? value : new Class((resolve) => resolve(value));
  }

  static reject(reason?: unknown): GamePromise {
    return new this((_, reject) => reject(reason));
  }

  static try(callback: (...values: unknown[]) => unknown, ...values: unknown[]): GamePromise {
    return new this((resolve) => resolve(callback(...values)));
  }

  static withResolvers(): { promise: GamePromise; resolve: Callback; reject: Callback } {
    let resolvers!: { resolve: Callback; reject: Callback };
    const promise = new this((resolve, reject) => (resolvers = { resolve, reject }));
    return { promise, ...resolvers };
  }

  static all(items: Iterable<unknown>): GamePromise {
    return new this((resolve, reject) => {
      gather(items, (promise, keep) => promise.then(keep, reject), resolve);
    });
  }

  static allSettled(items: Iterable<unknown>): GamePromise {
    const watch = (promise: GamePromise, keep: Callback) =>
      promise.then(
        (value) => keep({ status: 'fulfilled', value }),
        (reason) => keep({ status: 'rejected', reason }),
      );
    return new this((resolve) => gather(items, watch, resolve));
  }

  static any(items: Iterable<unknown>): GamePromise {
    return new this((resolve, reject) => {
      const rejectAll = (reasons: unknown[]) => reject(new AggregateError(reasons, 'All promises were rejected'));
      gather(items, (promise, keep) => promise.then(resolve, keep), rejectAll);
    });
  }

  /** The losers forget the race, so a loop that races against a rare event does not fill the memory. */
  static race(items: Iterable<unknown>): GamePromise {
    return new this((resolve, reject) => {
      const entries: [GamePromise, () => void][] = [];
      for (const item of items) {
        const promise = GamePromise.resolve(item);
        const win = () => {
          for (const [other, reaction] of entries.splice(0)) other.#unsubscribe(reaction);
          if (promise.#state === 'fulfilled') resolve(promise.#value);
          else reject(promise.#value);
        };
        entries.push([promise, win]);
        promise.#subscribe(win);
      }
    });
  }

  /** Of the executor's two functions and a throw from it, only the first counts. */
  #runExecutor(executor: Executor): void {
    let isDecided = false;
    const resolve = (value: unknown) => {
      if (isDecided) return;
      isDecided = true;
      this.#resolve(value);
    };
    const reject = (reason: unknown) => {
      if (isDecided) return;
      isDecided = true;
      this.#settle('rejected', reason);
    };
    try {
      executor(resolve, reject);
    } catch (error) {
      reject(error);
    }
  }

  #resolve(value: unknown): void {
    if (value === this) return this.#settle('rejected', new TypeError('a Promise cannot resolve to itself'));
    const isObject = (typeof value === 'object' && value !== null) || typeof value === 'function';
    let then: unknown;
    try {
      then = isObject ? (value as { then?: unknown }).then : undefined;
    } catch (error) {
      return this.#settle('rejected', error);
    }
    if (typeof then !== 'function') return this.#settle('fulfilled', value);
    addMicrotask(() => this.#runExecutor(then.bind(value)));
  }

  #settle(state: 'fulfilled' | 'rejected', value: unknown): void {
    this.#state = state;
    this.#value = value;
    if (state === 'rejected') {
      notePlace(value);
      eventLoop.isUsed = true;
      if (!this.#isHandled) unhandledRejections.set(this, value);
    }
    this.#reactions?.forEach(addMicrotask);
    this.#reactions = null;
  }

  #subscribe(reaction: () => void): void {
    this.#isHandled = true;
    if (this.#state === 'rejected') unhandledRejections.delete(this);
    if (this.#state === 'pending') (this.#reactions ??= []).push(reaction);
    else addMicrotask(reaction);
  }

  #unsubscribe(reaction: () => void): void {
    const index = this.#reactions?.indexOf(reaction) ?? -1;
    if (index >= 0) this.#reactions?.splice(index, 1);
  }
}

Object.defineProperty(GamePromise, 'name', { value: 'Promise' });

/** Calls `finish` once `watch` has kept a value for every item, with the values in the items' order. */
function gather(
  items: Iterable<unknown>,
  watch: (promise: GamePromise, keep: Callback) => unknown,
  finish: (values: unknown[]) => unknown,
): void {
  const values: unknown[] = [];
  let missing = 0;
  for (const item of items) {
    const index = values.push(undefined) - 1;
    missing += 1;
    watch(GamePromise.resolve(item), (value) => {
      values[index] = value;
      missing -= 1;
      if (missing === 0) finish(values);
    });
  }
  if (values.length === 0) finish(values);
}
