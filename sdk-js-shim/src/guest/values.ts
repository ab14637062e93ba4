// Helpers for values that an author hands over, on their way to the host.

/** The largest number that the SDK hands to the host as a `u32`. In milliseconds it is 24 days. */
export const MAX_U32 = 0x7fff_ffff;
const SHOWN_CHARS = 40;

export function isU32(value: unknown): value is number {
  return typeof value === 'number' && value >>> 0 === value;
}

/** Half an emoji, as `slice` can leave, has no UTF-8 form and would trap on its way out. */
export function wellFormed(text: string): string {
  return text.toWellFormed();
}

/** `JSON.stringify` escapes half an emoji, and the host's parser refuses such an escape. */
const LONE_SURROGATE_ESCAPE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

/** Undefined for a value that JSON has no form for. Throws on a cycle or a BigInt. */
export function toJson(value: unknown): string | undefined {
  const json: string | undefined = JSON.stringify(value);
  if (!json?.includes('\\ud')) return json;
  return json.replace(LONE_SURROGATE_ESCAPE, (escape) => (escape === '\\\\' ? escape : '\ufffd'));
}

/** A few words for what was given in place of the right thing. */
export function describe(value: unknown): string {
  if (typeof value === 'string')
    return JSON.stringify(value.length > SHOWN_CHARS ? `${value.slice(0, SHOWN_CHARS)}…` : value);
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return 'a BigInt';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'an array';
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return kind === 'Object' ? 'an object' : `a ${kind}`;
}
