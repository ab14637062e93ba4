import { LazyEvent } from './event.ts';
import { LazyFrame } from './frame.ts';
import { LazyState } from './state.ts';
import { describe } from './values.ts';

const ERROR_CLASSES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const BOX_CLASSES = [Boolean, Number, String, BigInt];
const UNCLONEABLE_TAGS = ['Promise', 'WeakMap', 'WeakSet', 'WeakRef', 'Symbol', 'Generator'];

/** Each object met so far, with its copy, so that shared parts stay shared and cycles end. */
type Copies = Map<object, unknown>;

/** As on the web. A frame, a state or an event is copied as its plain data. */
export function structuredClone(value: unknown, options?: { transfer?: Iterable<ArrayBuffer> }): unknown {
  const copy = clone(value, new Map());
  for (const buffer of options?.transfer ?? []) buffer.transfer();
  return copy;
}

function refuse(value: unknown): never {
  throw Object.assign(new Error(`${describe(value)} cannot be cloned`), { name: 'DataCloneError' });
}

function clone(value: unknown, copies: Copies): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') refuse(value);
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const isLazy = value instanceof LazyFrame || value instanceof LazyState || value instanceof LazyEvent;
  const source = isLazy ? value.toJSON() : value;

  const simple = cloneSimple(source, copies);
  const copy = simple ?? emptyLike(source);
  copies.set(value, copy);
  if (simple === null) fill(copy, source, copies);
  return copy;
}

/** The copy of an object that cannot lead back to itself, or null for any other. */
function cloneSimple(source: object, copies: Copies): object | null {
  if (source instanceof Date) return new Date(source.getTime());
  if (source instanceof RegExp) return new RegExp(source.source, source.flags);
  if (source instanceof ArrayBuffer) return source.slice(0);
  if (ArrayBuffer.isView(source)) {
    const View = Reflect.get(globalThis, Reflect.get(source, Symbol.toStringTag));
    const length = source instanceof DataView ? source.byteLength : (source as Uint8Array).length;
    return new View(clone(source.buffer, copies), source.byteOffset, length);
  }
  return BOX_CLASSES.some((Box) => source instanceof Box) ? Object(source.valueOf()) : null;
}

function emptyLike(source: object): object {
  if (Array.isArray(source)) return Object.assign([], { length: source.length });
  if (source instanceof Map) return new Map();
  if (source instanceof Set) return new Set();
  if (source instanceof Error) return new (ERROR_CLASSES.find(({ name }) => name === source.name) ?? Error)();
  return UNCLONEABLE_TAGS.includes(Reflect.get(source, Symbol.toStringTag)) ? refuse(source) : {};
}

function fill(copy: object, source: object, copies: Copies): void {
  if (source instanceof Map) {
    for (const [key, item] of source) (copy as Map<unknown, unknown>).set(clone(key, copies), clone(item, copies));
  } else if (source instanceof Set) {
    for (const item of source) (copy as Set<unknown>).add(clone(item, copies));
  } else {
    const isError = source instanceof Error;
    const keys = isError ? ['message', 'stack', 'cause'].filter((key) => key in source) : Object.keys(source);
    for (const key of keys) {
      const value = clone(Reflect.get(source, key), copies);
      // Assigning would treat a field named `__proto__` as the prototype.
      Object.defineProperty(copy, key, { value, enumerable: !isError, writable: true, configurable: true });
    }
  }
}
