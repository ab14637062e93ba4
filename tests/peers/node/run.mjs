// Times isolated-vm, worker_threads and plain Node. Its argument is the frames' file.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';

import ivm from 'isolated-vm';

import { decide, decideOnPacked } from './logic.mjs';

const ROUNDS = 41;
const INSTANCES = 40;
const SHARED_BYTES = 1 << 16;
// The limits that ccl gives a module.
const MEMORY_MIB = 64;
const CALL_MS = 250;

const frames = JSON.parse(readFileSync(process.argv[2], 'utf8')).map(({ json, packed }) => ({
  json,
  object: JSON.parse(json),
  packed: new Float64Array(Uint8Array.from(packed).buffer),
}));

const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];

async function time(name, playRound, started = {}) {
  const rounds = [];
  let goals;
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    goals = await playRound();
    rounds.push(((performance.now() - began) * 1000) / frames.length);
  }
  return { name, call_micros: median(rounds), goals, ...started };
}

/** Starts instances and keeps them, each having decided once. */
async function startMany(start, use) {
  const [instances, times, before] = [[], [], process.memoryUsage.rss()];
  for (let count = 0; count < INSTANCES; count++) {
    const began = performance.now();
    instances.push(await start());
    times.push((performance.now() - began) * 1000);
    await use(instances.at(-1));
  }
  const memory_kib = (process.memoryUsage.rss() - before) / 1024 / INSTANCES;
  return [instances, { start_micros: median(times), memory_kib }];
}

// The goal comes back through shared memory, which is the cheapest way out of an isolate.
function startIsolate() {
  const context = new ivm.Isolate({ memoryLimit: MEMORY_MIB }).createContextSync();
  const shared = new Float64Array(new SharedArrayBuffer(SHARED_BYTES));
  context.global.setSync('shared', new ivm.ExternalCopy(shared).copyInto());
  const source = `${decide} ${decideOnPacked}
    (json) => {
      const frame = json && JSON.parse(json);
      [shared[0], shared[1]] = frame ? decide(frame, frame.events) : decideOnPacked(shared);
    }`;
  const entry = context.evalSync(source, { reference: true });
  return (frame, options) => {
    if (typeof frame !== 'string') shared.set(frame);
    entry.applySync(undefined, typeof frame === 'string' ? [frame] : [], options);
    return [shared[0], shared[1]];
  };
}

async function startWorker() {
  const worker = new Worker(new URL('worker.mjs', import.meta.url));
  await once(worker, 'online');
  return worker;
}

async function ask(worker, frame) {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has no origin
  worker.postMessage(frame);
  return (await once(worker, 'message'))[0];
}

async function askEach(worker, form) {
  const goals = [];
  for (const frame of frames) goals.push(await ask(worker, frame[form]));
  return goals;
}

const [[isolate], isolateStart] = await startMany(startIsolate, (call) => call(frames[0].json));
const [workers, workerStart] = await startMany(startWorker, (worker) => ask(worker, frames[0].json));
const limited = { timeout: CALL_MS };
const rows = [
  await time('isolated-vm, JSON, time limit', () => frames.map((it) => isolate(it.json, limited)), isolateStart),
  await time('isolated-vm, JSON, no time limit', () => frames.map((it) => isolate(it.json))),
  await time("isolated-vm, ccl's packed frame, time limit", () => frames.map((it) => isolate(it.packed, limited))),
  await time("isolated-vm, ccl's packed frame, no time limit", () => frames.map((it) => isolate(it.packed))),
  await time('worker_threads, JSON', () => askEach(workers[0], 'json'), workerStart),
  await time("worker_threads, ccl's packed frame", () => askEach(workers[0], 'packed')),
  await time('Node, no sandbox', () => frames.map((it) => decide(it.object, it.object.events))),
];
await Promise.all(workers.map((worker) => worker.terminate()));
console.log(JSON.stringify(rows));
