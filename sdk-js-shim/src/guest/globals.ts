// The engine's own clock and seed are frozen at build time or trap, and it has no console and no
// event loop. This runs at build time, so it costs an instance nothing.

/* oxlint-disable no-extend-native -- changing the built-ins is this file's job */

import notes from 'clawclaw:game/notes@1.0.0';
import read from 'clawclaw:game/read@1.0.0';

import { abort } from './faults.ts';
import { inspect } from './inspect.ts';
import { placeOfError } from './places.ts';
import { wellFormed } from './values.ts';

/** Deep enough to get from inside a dependency back to the author's call. */
const STACK_FRAMES = 64;
const PLACEHOLDER = /%[sdifoO]/g;

export const NO_WAITING =
  'a module is called once a tick and must answer at once; keep state in fields, and return `sleep` to wait';

/** Where the first Promise was made. Its callbacks would never run, so the call that makes one faults. */
export const promised: { at: Error | null } = { at: null };

function logger(level: string) {
  return (...values: unknown[]): void => {
    if (values.length > 1 && typeof values[0] === 'string' && values[0].includes('%')) {
      values[0] = values[0].replace(PLACEHOLDER, (mark) =>
        values.length > 1 ? inspect(values.splice(1, 1)[0]) : mark,
      );
    }
    notes.log(level, wellFormed(values.map(inspect).join(' ')));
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
  const now = () => read.nowMs();
  const GameDate = new Proxy(Date, {
    construct: (Native, values, Subclass) => Reflect.construct(Native, values.length > 0 ? values : [now()], Subclass),
    apply: (Native) => new Native(now()).toString(),
  });
  Date.now = now;
  Date.prototype.constructor = GameDate;
  Object.assign(globalThis, { Date: GameDate, performance: { timeOrigin: 0, now } });
}

function refuseTimers(): void {
  for (const timer of ['setTimeout', 'setInterval', 'setImmediate', 'queueMicrotask']) {
    const refuse = () => abort('exception', `${timer} is not available: ${NO_WAITING}`, placeOfError(new Error()));
    Object.assign(globalThis, { [timer]: refuse });
  }
}

/** The build rewrites `async` and `await` into uses of `Promise`, so that this sees them too. */
function watchPromises(): void {
  const notice = {
    construct(Native: PromiseConstructor, values: unknown[], Subclass: Function): object {
      promised.at ??= new Error();
      return Reflect.construct(Native, values, Subclass);
    },
  };
  // Libraries make a resolved Promise as they load, to inspect it or for later. That waits for nothing.
  Promise.resolve = Promise.resolve.bind(Promise);
  // `then` makes its result with this constructor.
  globalThis.Promise = Promise.prototype.constructor = new Proxy(Promise, notice);
}

Object.assign(Error, { stackTraceLimit: STACK_FRAMES });
Math.random = () => read.random();
installConsole();
installClock();
refuseTimers();
watchPromises();
