// The engine's own clock and seed are frozen at build time or trap, and it has no console and no
// event loop. This runs at build time, so it costs an instance nothing.

/* oxlint-disable no-extend-native -- changing the built-ins is this file's job */

import { host } from './engine.ts';
import { timerGlobals } from './event-loop.ts';
import { abort } from './faults.ts';
import { inspect } from './inspect.ts';
import { placeOfError } from './places.ts';
import { GamePromise } from './promise.ts';
import { structuredClone } from './structured-clone.ts';
import { TextDecoder, TextEncoder } from './text-coding.ts';
import { wellFormed } from './values.ts';

/** Deep enough to get from inside a dependency back to the author's call. */
const STACK_FRAMES = 64;
const PLACEHOLDER = /%[sdifoO]/g;

function logger(level: string) {
  return (...values: unknown[]): void => {
    if (values.length > 1 && typeof values[0] === 'string' && values[0].includes('%')) {
      values[0] = values[0].replace(PLACEHOLDER, (mark) =>
        values.length > 1 ? inspect(values.splice(1, 1)[0]) : mark,
      );
    }
    host.log(level, wellFormed(values.map(inspect).join(' ')));
  };
}

function installConsole(): void {
  const [debug, info, warn, error] = ['debug', 'info', 'warn', 'error'].map(logger);
  const assert = (condition: unknown, ...values: unknown[]) =>
    void (condition || error('Assertion failed:', ...values));
  Object.assign(globalThis, {
    console: { log: info, dir: info, table: info, trace: debug, debug, info, warn, error, assert },
  });
}

function installClock(): void {
  const now = () => host.nowMs();
  const GameDate = new Proxy(Date, {
    construct: (Native, values, Subclass) => Reflect.construct(Native, values.length > 0 ? values : [now()], Subclass),
    apply: (Native) => new Native(now()).toString(),
  });
  Date.now = now;
  Date.prototype.constructor = GameDate;
  Object.assign(globalThis, { Date: GameDate, performance: { timeOrigin: 0, now } });
}

/** Code that the build never saw, as in `eval`, can still make one of the engine's Promises, which never settle. */
function refuseEnginePromises(): void {
  const message = 'an async function from eval or new Function, or Array.fromAsync, cannot be awaited in a module';
  // oxlint-disable-next-line no-thenable
  Promise.prototype.then = () => abort('exception', message, placeOfError(new Error()));
}

export function installGlobals(): void {
  Object.assign(Error, { stackTraceLimit: STACK_FRAMES });
  Math.random = () => host.random();
  installConsole();
  installClock();
  refuseEnginePromises();
  Object.assign(globalThis, timerGlobals, { Promise: GamePromise, structuredClone, TextEncoder, TextDecoder });
}
