// Runs the engine under Node until the SDK is set up, and keeps its memory. None of the author's code runs here.

import { readFileSync } from 'node:fs';

import {
  atLeast,
  bytes,
  constant,
  CORE_PREAMBLE,
  CoreKind,
  CoreSection,
  name,
  section,
  sectionsOf,
  sized,
  vector,
} from './binary.mjs';
import { BuildError } from './error.mjs';

export const ENGINE_FILE = new URL('engine-1.wasm', import.meta.url);
/** The custom section that holds the engine's first state. */
export const DATA_SECTION = 'first-data';
/** These two are as engine/build.sh links it. */
export const MIN_PAGES = 32;
const STACK_BYTES = 1 << 20;
/** Clear of C's null pointer. */
const FIRST_STACK_ADDRESS = 16;
const PAGE_BYTES = 1 << 16;
/** Zeros are left out of the file in blocks of this size. */
const BLOCK_BYTES = 256;

// Node's types leave it out.
const { WebAssembly } = /** @type {any} */ (globalThis);

/** The engine, with its first state as ordinary data. */
export function loadEngine() {
  const label = bytes(name(DATA_SECTION));
  const sections = sectionsOf(readFileSync(ENGINE_FILE)).map(({ id, content }) => {
    if (id !== CoreSection.custom) return section(id, content);
    return label.equals(content.subarray(0, label.length)) ? section(CoreSection.data, content.subarray(label.length)) : [];
  });
  return new WebAssembly.Module(bytes(CORE_PREAMBLE, sections));
}

/**
 * Calls an export of a new instance, with the address and length of each input.
 * @param {object} engine
 * @param {'compile' | 'prepare'} step
 * @param {Uint8Array[]} inputs
 */
function run(engine, step, inputs) {
  const memory = new WebAssembly.Memory({ initial: MIN_PAGES });
  const { exports } = new WebAssembly.Instance(engine, { env: { memory } });
  // The far end of the stack is no part of the snapshot, so what fits there leaves no hole in the heap.
  const input = bytes(inputs.map((part) => [part, 0]));
  // Parsing can take any depth of stack.
  const isOnHeap = step === 'compile' || input.length > STACK_BYTES / 2;
  const start = isOnHeap ? exports.realloc(0, 0, 1, input.length) : FIRST_STACK_ADDRESS;
  new Uint8Array(memory.buffer).set(input, start);
  const values = [];
  let end = start;
  for (const { length } of inputs) {
    values.push(end, length);
    end += length + 1;
  }
  let succeeded;
  try {
    succeeded = exports[step](...values);
  } catch (error) {
    throw new BuildError(`the JavaScript engine stopped while reading the code, which may nest too deeply: ${error}`);
  }
  if (isOnHeap) {
    new Uint8Array(memory.buffer).fill(0, start, end);
    exports.realloc(start, input.length, 1, 1);
  }
  const [at, length] = new Uint32Array(memory.buffer, exports.output(), 2);
  const output = Buffer.from(memory.buffer, at, length);
  if (!succeeded) throw new BuildError(`the JavaScript engine refused the code: ${output}`);
  return { output, memory: Buffer.from(memory.buffer) };
}

/**
 * A core module that has no code, and exports the engine's memory as it is after the bundle's top level.
 * @param {object} engine
 * @param {string} source the bundle
 * @param {object} world what `prepare` in engine/main.c reads
 */
export function snapshotModule(engine, source, world) {
  // Parsing leaves the heap full of holes, so it has an instance to itself.
  const { output: bytecode } = run(engine, 'compile', [Buffer.from(source)]);
  const { memory } = run(engine, 'prepare', [bytecode, Buffer.from(JSON.stringify(world))]);
  return bytes(
    CORE_PREAMBLE,
    section(CoreSection.memory, vector([atLeast(memory.length / PAGE_BYTES)])),
    section(CoreSection.export, vector([[name('memory'), CoreKind.memory, 0]])),
    section(CoreSection.data, vector(segmentsOf(memory))),
  );
}

/** @param {Buffer} memory */
function segmentsOf(memory) {
  const zeros = Buffer.alloc(BLOCK_BYTES);
  const hasData = (/** @type {number} */ at) => at < memory.length && zeros.compare(memory, at, at + BLOCK_BYTES) !== 0;
  const segments = [];
  for (let end = STACK_BYTES; end < memory.length; end += BLOCK_BYTES) {
    const start = end;
    while (hasData(end)) end += BLOCK_BYTES;
    if (end > start) segments.push([0, constant(start), sized(memory.subarray(start, end))]);
  }
  return segments;
}
