import { REPLACED, StepFailure } from '../bot.ts';
import { starting } from '../module.ts';
import type { ReadApi } from '../read-api.ts';
import { api } from './api.ts';
import { host } from './engine.ts';
import { eventLoop, runDueTimers, runMicrotasks, timers } from './event-loop.ts';
import { abort, abortForThrow } from './faults.ts';
import { installGlobals } from './globals.ts';
import { inspect } from './inspect.ts';
import { placeOfFunction } from './places.ts';
import { placeOfRejection, unhandledRejections } from './promise.ts';
import { WrongShape, type EncodedSleep } from './shapes.ts';
import { describe, MAX_U32, wellFormed } from './values.ts';

type Method = 'decide' | 'observe' | 'evaluate' | 'run';
type Handler = (frame: never, api: ReadApi) => unknown;
export type Instance = Record<Method, Handler> & { start?: (api: ReadApi) => unknown };

let instance: Instance;
/** The method that the author wrote. */
let method: Method;
/** For an async Behavior, what takes each frame in place of the instance. It runs the timers itself. */
let planHandler: Handler | null = null;

installGlobals();
// The engine makes a built-in function when it is first read. Reading these now spares each instance that.
void [JSON.parse, Reflect.construct, Array.isArray, Array.prototype.push, Array.prototype.values];

/**
 * Runs the author's files for the first time, now that the clock, the seed and the log are the game's.
 * `planOf` gives the handler of an instance that has `run` in place of `handlerName`.
 */
export function startInstance(
  base: string,
  handlerName: Method,
  inputs: unknown,
  planOf?: (instance: Instance) => Handler | null,
): void {
  let Exported: unknown;
  try {
    starting.inputs = inputs;
    require('ccl:entry');
    Exported = starting.exported;
    if (typeof Exported !== 'function' || Exported.prototype === undefined) {
      abort('exception', `the default export must be a class that extends ${base}, not ${describe(Exported)}`, null);
    }
    instance = Reflect.construct(Exported, [inputs]);
    planHandler = planOf?.(instance) ?? null;
    method = planHandler === null ? handlerName : 'run';
    if (typeof instance[method] !== 'function') {
      const advice = `extend ${base} and write one, or correct \`kind\` in ccl-module.toml`;
      abort('exception', `the default export has no ${method}() method: ${advice}`, placeOfFunction(Exported));
    }
    if (typeof instance.start === 'function') instance.start(api);
    finishPromises();
  } catch (thrown) {
    abortForThrow(thrown, placeOfRejection(thrown) ?? placeOfFunction(Exported));
  }
}

/** One call of the author's handler, with its result checked and put in the host's form by `encode`. */
export function call<Frame, Encoded extends { sleep: EncodedSleep | null }>(
  frame: Frame,
  encode: (result: unknown, frame: Frame) => Encoded,
): Encoded {
  let result: unknown;
  try {
    if (planHandler !== null) {
      result = planHandler(frame as never, api);
    } else {
      if (eventLoop.isUsed) runDueTimers();
      result = instance[method](frame as never, api);
    }
    const encoded = encode(result, frame);
    if (eventLoop.isUsed) {
      finishPromises();
      if (encoded.sleep !== null) wakeForTimers(encoded.sleep);
    }
    return encoded;
  } catch (thrown) {
    const place = placeOfFunction(instance[method]);
    if (thrown instanceof WrongShape) abort('output', explainWrongResult(result, thrown), place);
    return abortForThrow(thrown, placeOfRejection(thrown) ?? place);
  }
}

function explainWrongResult(result: unknown, error: WrongShape): string {
  if (!(result instanceof Promise)) return `${method}() returned a wrong result: ${error.message}`;
  const advice = method === 'decide' ? 'write `async run(bot)` in its place' : 'keep what async code finds in a field';
  return `${method}() is async, but must return its result at once, not a Promise: ${advice}`;
}

/** Runs the callbacks that are ready, and then throws the first rejection that nothing has handled. */
function finishPromises(): void {
  runMicrotasks();
  if (unhandledRejections.size === 0) return;
  for (const reason of unhandledRejections.values()) {
    if (!(reason instanceof StepFailure)) throw reason;
    // Steps fail in ordinary play, so one that fails beside the main plan does not end the Behavior.
    if (reason.reason !== REPLACED) host.log('warn', wellFormed(`nothing caught ${inspect(reason)}`));
  }
  unhandledRejections.clear();
}

function wakeForTimers(sleep: EncodedSleep): void {
  const dueMs = timers.nextDueMs();
  if (dueMs < (sleep.untilMs ?? MAX_U32)) sleep.untilMs = dueMs;
}
