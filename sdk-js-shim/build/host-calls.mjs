// The core module that connects the engine to the host's functions. The engine calls each through a slot of
// its table, with the addresses of the parameters and of the result.

import {
  atLeast,
  bytes,
  constant,
  CORE_PREAMBLE,
  coreFunctionType,
  CoreKind,
  CoreSection,
  CoreType,
  name,
  Op,
  section,
  sized,
  unsigned,
  vector,
} from './binary.mjs';
import { KINDS } from './wit.mjs';

/** Slot 0 is C's null pointer. The engine leaves the next 64 empty. */
export const FIRST_SLOT = 1;
export const TABLE_TYPE = [CoreType.funcref, atLeast(FIRST_SLOT + 64)];

const BYTE = { type: CoreType.i32, load: Op.i32Load8, store: Op.i32Store8 };
const WORD = { type: CoreType.i32, load: Op.i32Load, store: Op.i32Store };
const FLOAT = { type: CoreType.f64, load: Op.f64Load, store: Op.f64Store };
const [PARAMETERS, RESULT] = [0, 1];

/**
 * The core values that stand for a value in a call, and where each is in memory.
 * @param {import('./wit.mjs').Type | undefined} type
 * @returns {(typeof WORD & { at: number })[]}
 */
export function flatten(type, at = 0) {
  switch (type?.kind) {
    case KINDS.bool:
      return [{ ...BYTE, at }];
    case KINDS.u32:
      return [{ ...WORD, at }];
    case KINDS.f64:
      return [{ ...FLOAT, at }];
    case KINDS.string:
    case KINDS.list:
      return [at, at + 4].map((half) => ({ ...WORD, at: half }));
    case KINDS.option:
      return [{ ...BYTE, at }, ...flatten(type.item, at + (type.offset ?? 0))];
    default:
      return type?.fields?.flatMap((field) => flatten(field.type, at + field.offset)) ?? [];
  }
}

/**
 * @param {import('./wit.mjs').Signature} signature
 * @param {number} index
 */
function caller({ parameters, result }, index) {
  const [values, results] = [flatten(parameters), flatten(result)];
  const types = values.map(({ type }) => type);
  const loads = values.map(({ load, at }) => [Op.localGet, PARAMETERS, load, 0, unsigned(at)]);
  const call = [Op.call, unsigned(index)];
  if (results.length === 0) return { type: coreFunctionType(types, []), code: [loads, call] };
  if (results.length === 1) {
    const [{ type, store }] = results;
    return { type: coreFunctionType(types, [type]), code: [Op.localGet, RESULT, loads, call, store, 0, 0] };
  }
  // The host writes a larger result to the address in one more parameter.
  return { type: coreFunctionType([...types, CoreType.i32], []), code: [loads, Op.localGet, RESULT, call] };
}

/**
 * It imports `env.memory`, `engine.table`, and each function from `host` under its index.
 * @param {import('./wit.mjs').Signature[]} functions
 */
export function hostCallsModule(functions) {
  const callers = functions.map(caller);
  const count = callers.length;
  const types = [...callers.map(({ type }) => type), coreFunctionType([CoreType.i32, CoreType.i32], [])];
  const imports = [
    [name('env'), name('memory'), CoreKind.memory, atLeast(0)],
    [name('engine'), name('table'), CoreKind.table, TABLE_TYPE],
    ...callers.map((_, index) => [name('host'), name(`${index}`), CoreKind.function, unsigned(index)]),
  ];
  const slots = [0, constant(FIRST_SLOT), vector(callers.map((_, index) => unsigned(count + index)))];
  return bytes(
    CORE_PREAMBLE,
    section(CoreSection.type, vector(types)),
    section(CoreSection.import, vector(imports)),
    section(CoreSection.function, vector(callers.map(() => unsigned(count)))),
    section(CoreSection.element, vector([slots])),
    section(CoreSection.code, vector(callers.map(({ code }) => sized(vector([]), code, Op.end)))),
  );
}
