// Checks that all three kinds' results share. The engine traps with no message on a wrongly typed one.

import { hasOnlyFields } from './engine.ts';
import { warnOfLoss } from './json-loss.ts';
import { describe, toJson, MAX_U32, wellFormed } from './values.ts';

export class WrongShape extends Error {}

export type Fields = Record<string, unknown>;

export interface EncodedSleep {
  untilMs: number | null;
  events: string[];
}

export function wrong(path: string, wanted: string, given: unknown): never {
  throw new WrongShape(`${path} must be ${wanted}, not ${describe(given)}`);
}

/** The names that an object may have, in a form that is quick to look up. */
export function fieldNames(...names: string[]): Record<string, true> {
  return Object.assign(Object.create(null), Object.fromEntries(names.map((name) => [name, true])));
}

/** An unknown field is refused, since a misspelt one would otherwise do nothing, silently. */
export function fields(path: string, value: unknown, known: Record<string, true>): Fields {
  if (hasOnlyFields(value, known)) return value as Fields;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) wrong(path, objectWith(known), value);
  let empty = true;
  for (const name in value) {
    if (!known[name]) throw new WrongShape(`${path} must be ${objectWith(known)}, and has no field ${describe(name)}`);
    empty = false;
  }
  // A generator, a Map and a resolved Promise have no fields of their own.
  if (empty && Symbol.toStringTag in value) wrong(path, objectWith(known), value);
  return value as Fields;
}

function objectWith(known: Record<string, true>): string {
  return `an object like { ${Object.keys(known).join(', ')} }`;
}

export function text(path: string, value: unknown): string {
  return typeof value === 'string' ? wellFormed(value) : wrong(path, 'a string', value);
}

/** Encodes each item. Its path is spelt out only on failure, since joining strings is slow. */
export function each<Encoded>(path: string, items: unknown, encode: (item: unknown) => Encoded): Encoded[] {
  if (!Array.isArray(items)) wrong(path, 'an array', items);
  const encoded: Encoded[] = [];
  let index = 0;
  try {
    for (; index < items.length; index++) encoded[index] = encode(items[index]);
  } catch (error) {
    throw error instanceof WrongShape ? new WrongShape(`${path}[${index}]${error.message}`) : error;
  }
  return encoded;
}

/** `subject` names the value in a warning of what JSON loses. */
export function json(path: string, subject: string, value: unknown): string {
  let encoded: string | undefined;
  try {
    encoded = toJson(value);
  } catch (error) {
    throw new WrongShape(`${path} cannot be written as JSON (${error})`);
  }
  if (encoded === undefined) wrong(path, 'a JSON value', value);
  warnOfLoss(subject, value);
  return encoded;
}

export function jsonObject(path: string, subject: string, value: unknown): string {
  const encoded = json(path, subject, value);
  return encoded[0] === '{' && !(Symbol.toStringTag in (value as object))
    ? encoded
    : wrong(path, 'a plain object', value);
}

const SLEEP = fieldNames('until_ms', 'events');
const eventType = (type: unknown) => text('', type);

export function sleep(value: unknown): EncodedSleep {
  const { until_ms: until, events } = fields('sleep', value, SLEEP);
  let untilMs = null;
  if (until != null) {
    if (typeof until !== 'number' || Number.isNaN(until)) wrong('sleep.until_ms', 'a game time in milliseconds', until);
    untilMs = Math.min(Math.max(Math.ceil(until), 0), MAX_U32);
  }
  return { untilMs, events: events == null ? [] : each('sleep.events', events, eventType) };
}
