import { placeOfError } from './places.ts';

// Bounds that keep a careless log line from using up a call's fuel. The depth also ends cycles.
const MAX_DEPTH = 5;
const MAX_VALUES = 2000;

/** A value on one line, much as Node prints it. */
export function inspect(root: unknown): string {
  let valuesLeft = MAX_VALUES;

  function list<Item>(items: Iterable<Item>, showItem: (item: Item) => string): string {
    const parts: string[] = [];
    for (const item of items) {
      if (valuesLeft-- <= 0) return [...parts, '…'].join(', ');
      parts.push(showItem(item));
    }
    return parts.join(', ');
  }

  function show(value: unknown, depth: number): string {
    if (typeof value === 'string') return depth === 0 ? value : JSON.stringify(value);
    if (typeof value === 'function') return `[function ${value.name}]`;
    if (typeof value !== 'object' || value === null || value instanceof RegExp) return String(value);
    if (value instanceof Error) {
      const place = placeOfError(value);
      return place === null ? String(value) : `${value} (${place})`;
    }
    const plain: unknown = 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value;
    if (typeof plain !== 'object' || plain === null) return String(plain);
    if (depth === MAX_DEPTH) return '…';

    const inner = (item: unknown) => show(item, depth + 1);
    if (plain instanceof Map) return `Map {${list(plain, ([key, item]) => `${inner(key)} => ${inner(item)}`)}}`;
    if (plain instanceof Set) return `Set {${list(plain, inner)}}`;
    if (Array.isArray(plain) || plain instanceof Object.getPrototypeOf(Uint8Array))
      return `[${list(plain as unknown[], inner)}]`;
    return `{${list(Object.entries(plain), ([key, item]) => `${key}: ${inner(item)}`)}}`;
  }

  return show(root, 0);
}
