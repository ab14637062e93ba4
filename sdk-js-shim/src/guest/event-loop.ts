// The engine has no event loop. This one runs inside each call, so all of its work is paid for in that call's fuel.

import { TimerQueue } from '../timer-queue.ts';
import { host } from './engine.ts';

export const timers = new TimerQueue();

/** False until a module first leaves work for later, so that the others pay for one test a call. */
export const eventLoop = { isUsed: false };

let microtasks: (() => void)[] = [];

export function addMicrotask(task: () => void): void {
  eventLoop.isUsed = true;
  microtasks.push(task);
}

/** Runs them in order, with those that they add. An endless chain ends when the call's fuel does. */
export function runMicrotasks(): void {
  while (microtasks.length > 0) {
    const batch = microtasks;
    microtasks = [];
    for (let index = 0; index < batch.length; index++) batch[index]();
  }
}

/** Runs a generator to its end, and the microtasks wherever it yields. */
export function drive<Result>(work: Generator<void, Result>): Result {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
    runMicrotasks();
  }
}

export function runDueTimers(): void {
  const dueMs = timers.nextDueMs();
  if (dueMs === Infinity) return;
  const nowMs = host.nowMs();
  if (dueMs <= nowMs) drive(timers.fire(nowMs));
}

function checkCallback(name: string, callback: unknown): asserts callback is (...values: unknown[]) => void {
  if (typeof callback !== 'function') throw new TypeError(`${name} needs a function to call`);
}

function setTimer(name: string, callback: unknown, delayMs: unknown, values: unknown[]): number {
  checkCallback(name, callback);
  eventLoop.isUsed = true;
  return timers.add(() => callback(...values), host.nowMs(), Number(delayMs), name === 'setInterval');
}

const clearTimer = (id: unknown) => timers.remove(Number(id));

export const timerGlobals = {
  setTimeout: (callback: unknown, ms: unknown, ...values: unknown[]) => setTimer('setTimeout', callback, ms, values),
  setInterval: (callback: unknown, ms: unknown, ...values: unknown[]) => setTimer('setInterval', callback, ms, values),
  setImmediate: (callback: unknown, ...values: unknown[]) => setTimer('setImmediate', callback, 0, values),
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
  clearImmediate: clearTimer,
  queueMicrotask(callback: unknown): void {
    checkCallback('queueMicrotask', callback);
    addMicrotask(callback);
  },
};
