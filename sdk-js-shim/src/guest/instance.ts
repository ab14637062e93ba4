import { starting } from '../module.ts';
import type { ReadApi } from '../read-api.ts';
import { api } from './api.ts';
import { abort, abortForThrow } from './faults.ts';
import { NO_WAITING, promised } from './globals.ts';
import { placeOfError, placeOfFunction } from './places.ts';
import { WrongShape } from './shapes.ts';
import { describe } from './values.ts';

type Method = 'decide' | 'observe' | 'evaluate';
type Instance = Record<Method, (frame: unknown, api: ReadApi) => unknown> & { start?: (api: ReadApi) => unknown };

let instance: Instance;
let handler: Method;

/** Runs the author's files for the first time, now that the clock, the seed and the log are the game's. */
export function startInstance(base: string, method: Method, inputs: unknown): void {
  handler = method;
  let Exported: unknown;
  try {
    starting.inputs = inputs;
    Exported = require('ccl:entry').default;
    if (typeof Exported !== 'function' || Exported.prototype === undefined) {
      abort('exception', `the default export must be a class that extends ${base}, not ${describe(Exported)}`, null);
    }
    instance = Reflect.construct(Exported, [inputs]);
    if (typeof instance[method] !== 'function') {
      const advice = `extend ${base} and write one, or correct \`kind\` in ccl-module.toml`;
      abort('exception', `the default export has no ${method}() method: ${advice}`, placeOfFunction(Exported));
    }
    const result = typeof instance.start === 'function' ? instance.start(api) : undefined;
    if (promised.at !== null) refusePromise('start', result);
  } catch (thrown) {
    abortForThrow(thrown, placeOfFunction(Exported));
  }
}

/** One call of the author's handler, with its result checked and put in the host's form by `encode`. */
export function call<Frame, Encoded>(frame: Frame, encode: (result: unknown, frame: Frame) => Encoded): Encoded {
  try {
    const result = instance[handler](frame, api);
    if (promised.at !== null) refusePromise(handler, result);
    return encode(result, frame);
  } catch (thrown) {
    const place = placeOfFunction(instance[handler]);
    if (thrown instanceof WrongShape) abort('output', `${handler}() returned a wrong result: ${thrown.message}`, place);
    return abortForThrow(thrown, place);
  }
}

function refusePromise(method: Method | 'start', result: unknown): never {
  if (result instanceof Promise) {
    abort('output', `${method}() is async, or returned a Promise: ${NO_WAITING}`, placeOfFunction(instance[method]));
  }
  return abort('exception', `async functions and Promises are not available: ${NO_WAITING}`, placeOfError(promised.at));
}
