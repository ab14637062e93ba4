// The pieces of WebAssembly's binary format.

/** @typedef {number | Uint8Array | Bytes[]} Bytes A byte, or any nesting of them. */

export const CORE_PREAMBLE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
export const COMPONENT_PREAMBLE = [0, 0x61, 0x73, 0x6d, 0x0d, 0, 1, 0];

export const CoreSection = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  memory: 5,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
};
export const CoreKind = { function: 0, table: 1, memory: 2 };
export const CoreType = { i32: 0x7f, f64: 0x7c, funcref: 0x70 };
export const Op = {
  end: 0x0b,
  call: 0x10,
  localGet: 0x20,
  i32Load: 0x28,
  f64Load: 0x2b,
  i32Load8: 0x2d,
  i32Store: 0x36,
  f64Store: 0x39,
  i32Store8: 0x3a,
  i32Const: 0x41,
};

/** @param {Bytes[]} parts */
export function bytes(...parts) {
  /** @type {Uint8Array[]} */
  const chunks = [];
  /** @type {number[]} */
  let loose = [];
  /** @param {Bytes} part */
  const add = (part) => {
    if (typeof part === 'number') loose.push(part);
    else if (Array.isArray(part)) part.forEach(add);
    else {
      chunks.push(Uint8Array.from(loose), part);
      loose = [];
    }
  };
  add(parts);
  return Buffer.concat([...chunks, Uint8Array.from(loose)]);
}

/**
 * A number from 0 as unsigned LEB128.
 * @param {number} number
 * @returns {number[]}
 */
export const unsigned = (number) => (number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...unsigned(number >>> 7)]);

/**
 * A number from 0 as signed LEB128.
 * @param {number} number
 * @returns {number[]}
 */
export const signed = (number) => (number < 0x40 ? [number] : [(number & 0x7f) | 0x80, ...signed(number >>> 7)]);

/** @param {Bytes[]} items */
export const vector = (items) => [unsigned(items.length), items];

/** @param {Bytes[]} parts */
export function sized(...parts) {
  const content = bytes(parts);
  return [unsigned(content.length), content];
}

/** @param {string} text */
export const name = (text) => sized(Buffer.from(text));

/**
 * @param {number} id
 * @param {Bytes[]} parts
 */
export const section = (id, ...parts) => [id, sized(parts)];

/**
 * @param {number[]} parameters
 * @param {number[]} results
 */
export const coreFunctionType = (parameters, results) => [0x60, vector(parameters), vector(results)];

/** @param {number} number */
export const constant = (number) => [Op.i32Const, signed(number), Op.end];

/**
 * The limits of a memory or a table that has no maximum.
 * @param {number} minimum
 */
export const atLeast = (minimum) => [0, unsigned(minimum)];

/**
 * The sections of a core module that is known to be valid.
 * @param {Uint8Array} module
 */
export function sectionsOf(module) {
  const sections = [];
  for (let at = CORE_PREAMBLE.length; at < module.length; ) {
    const id = module[at++];
    let size = 0;
    let shift = 0;
    do {
      size |= (module[at] & 0x7f) << shift;
      shift += 7;
    } while (module[at++] & 0x80);
    sections.push({ id, content: module.subarray(at, (at += size)) });
  }
  return sections;
}
