// `JSON.stringify` drops or changes some values without a word. This names them in the module's log.

import { host } from './engine.ts';
import { placeOfError } from './places.ts';
import { wellFormed } from './values.ts';

// Looking costs fuel and stack, and must not turn a call that would have passed into a fault.
const MAX_VALUES_PER_TICK = 1000;
const MAX_DEPTH = 32;
/** A module that makes one mistake under ever new keys must not fill its log. */
const MAX_WARNINGS = 20;

const TOO_MUCH = `was not wholly checked for what JSON loses, since the check stops at ${MAX_VALUES_PER_TICK} values a tick`;

const warned = new Set<string>();
let budgetMs = -1;
let valuesLeft = 0;

/** What is lost, and the keys that lead to it. */
interface Loss {
  path: string;
  problem: string;
}

/** Warns, once, of each thing in a value that JSON cannot carry. `subject` names the value, as in `the result`. */
export function warnOfLoss(subject: string, value: unknown): void {
  if (warned.size >= MAX_WARNINGS) return;
  const nowMs = host.nowMs();
  if (nowMs !== budgetMs) valuesLeft = MAX_VALUES_PER_TICK;
  budgetMs = nowMs;

  let losses: Loss[] | null;
  try {
    losses = findLosses(value, 0);
  } catch {
    losses = lost('could not be checked, because reading it a second time threw');
  }
  if (valuesLeft < 0) losses = [...(losses ?? []), ...lost(TOO_MUCH)];
  for (const { path, problem } of losses ?? []) {
    const key = `${subject}${path.replace(/\[\d+\]/g, '[]')}${problem}`;
    if (warned.has(key) || warned.size >= MAX_WARNINGS) continue;
    warned.add(key);
    const where = path === '' ? subject : `${path.replace(/^\./, '')} in ${subject}`;
    const place = placeOfError(new Error());
    const more = warned.size === MAX_WARNINGS ? ' Further losses are not reported.' : '';
    host.log('warn', wellFormed(`${where} ${problem}${place === null ? '' : ` (${place})`}.${more}`));
  }
}

function lost(problem: string): Loss[] {
  return [{ path: '', problem }];
}

/** Null, which is usual, if nothing is lost. */
function findLosses(value: unknown, depth: number): Loss[] | null {
  switch (typeof value) {
    case 'number':
      return Number.isFinite(value) ? null : lost(`is ${value}, which JSON turns into null`);
    case 'string':
      return value.isWellFormed() ? null : lost('holds half of an emoji, which is replaced with U+FFFD');
    case 'function':
    case 'symbol':
      return lost(`is a ${typeof value}, which JSON leaves out`);
    case 'object':
      return value === null ? null : findLossesInObject(value, depth);
    default:
      return null;
  }
}

function findLossesInObject(object: object, depth: number): Loss[] | null {
  if (depth > MAX_DEPTH) return lost('is nested too deep to check for what JSON loses');
  const { toJSON } = object as { toJSON?: unknown };
  if (typeof toJSON === 'function') {
    if (object instanceof Date) return lost('is a Date, which JSON turns into text; use its getTime()');
    const plain: unknown = toJSON.call(object);
    if (plain !== object) return findLosses(plain, depth + 1);
  }
  if (Array.isArray(object)) return findLossesInParts(object, null, depth);

  const prototype: { constructor?: { name?: string } } | null = Object.getPrototypeOf(object);
  if (prototype === Object.prototype || prototype === null) return findLossesInParts(object, Object.keys(object), depth);
  const name = prototype.constructor?.name || 'class';
  if (object instanceof Map || object instanceof Set) {
    return lost(`is a ${name}, which JSON turns into {}; use [...${name.toLowerCase()}]`);
  }
  if (ArrayBuffer.isView(object)) return lost(`is a ${name}, which JSON turns into a plain object; use Array.from`);
  const inside = findLossesInParts(object, Object.keys(object), depth) ?? [];
  return [...lost(`is an instance of ${name}, of which JSON keeps only the plain fields`), ...inside];
}

/** `keys` is null for an array. A field that is undefined is no loss, since it reads back as undefined. */
function findLossesInParts(holder: object, keys: string[] | null, depth: number): Loss[] | null {
  const count = keys === null ? (holder as unknown[]).length : keys.length;
  let losses: Loss[] | null = null;
  for (let index = 0; index < count; index++) {
    if (--valuesLeft < 0) break;
    const key = keys === null ? index : keys[index];
    const part = (holder as Record<string, unknown>)[key];
    const isGap = keys === null && part === undefined;
    const inside = isGap ? lost('is undefined, which JSON turns into null') : findLosses(part, depth + 1);
    if (inside === null) continue;
    losses ??= [];
    for (const { path, problem } of inside) {
      losses.push({ path: keys === null ? `[${key}]${path}` : `.${key}${path}`, problem });
    }
    if (losses.length >= MAX_WARNINGS) break;
  }
  return losses;
}
