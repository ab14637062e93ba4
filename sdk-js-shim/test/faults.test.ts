// Faults that the SDK names itself. Those of fuel, memory and stack are the sandbox's.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { buildAndLoad } from './support/component.ts';
import { Host } from './support/host.ts';
import { project, SDK } from './support/project.ts';

const INDEX = `\ufeffimport { ClawclawBehavior } from '@myclaw163/clawclaw-cli/behavior-plugin';
import { explode } from 'fuse';
import { seatOf } from './工具 箱.ts';

console.log('loaded at', Date.now(), Math.random());
if (Date.now() === 13) throw new Error('unlucky');

const helper = async () => { throw new Error('unheard'); };
const CASES: Record<string, () => unknown> = {
  nested: () => seatOf(undefined),
  dependency: () => explode(),
  string: () => { throw 'plain words'; },
  unshowable: () => { throw { get stack() { throw 1; } }; },
  long: () => { throw new Error('🦞'.repeat(1e5)); },
  helper: () => void helper(),
  chain: () => void Promise.resolve().then(() => {}),
  badTimer: () => setInterval('code', 1),
  idlePromise: () => Promise.resolve(),
};

export default class extends ClawclawBehavior<{ name: string }> {
  chosen = CASES[this.inputs.name];
  constructor() { super(); }
  start() { if (!this.chosen) throw new RangeError('no such case'); }
  decide() {
    this.run();
    return {};
  }
  run() { this.chosen(); }
}
`.replaceAll('\n', '\r\n');

const start = await buildAndLoad(
  project({
    'src/index.ts': INDEX,
    'src/工具 箱.ts': `interface Seen { seat: number }\n\nexport function seatOf(seen?: Seen) {\n  return seen!.seat;\n}\n`,
    'node_modules/fuse/index.js': `exports.explode = () => { throw new TypeError('bang'); };`,
  }),
  'behavior',
);
const run = (name: string) => () => start({ name })();

test("the author's top level runs when an instance starts, on that game's clock and seed", () => {
  const host = new Host();
  start({ name: 'nested' }, host);
  assert.deepEqual(host.logged, [['info', 'loaded at 1200 0.25']]);
});

test('a throw at the top level or in start() gives its line', () => {
  const unlucky = Object.assign(new Host(), { nowMs: 13 });
  assert.throws(() => start({}, unlucky), { cause: 'exception', message: 'Error: unlucky', at: /^src\/index\.ts:6:/ });
  assert.throws(run('other'), { message: 'RangeError: no such case', at: /^src\/index\.ts:24:/ });
});

test("an engine's error gives the file and line that the author wrote", () => {
  assert.throws(run('nested'), {
    cause: 'exception',
    message: /^TypeError: .*'seat' of undefined/,
    at: 'src/工具 箱.ts:4:10',
  });
});

test("a throw in a dependency gives the author's call to it", () => {
  assert.throws(run('dependency'), { message: 'TypeError: bang', at: /^src\/index\.ts:11:/ });
});

test('a throw of something other than an Error is shown, at the handler', () => {
  assert.throws(run('string'), { cause: 'exception', message: /^threw plain words/, at: 'src/index.ts:25:3' });
  assert.throws(run('unshowable'), { cause: 'exception', message: /cannot be shown/ });
});

test('a huge message is cut, even through an emoji', () => {
  assert.throws(run('long'), { cause: 'exception', message: `Error: ${'🦞'.repeat(996)}\ufffd` });
});

test('a rejection that nothing handles is a fault, and a Promise that is fulfilled is none', () => {
  assert.throws(run('helper'), { cause: 'exception', message: 'Error: unheard', at: /^src\/index\.ts:8:/ });
  assert.throws(run('badTimer'), { message: /^TypeError: setInterval needs a function/, at: /^src\/index\.ts:17:/ });
  for (const name of ['chain', 'idlePromise']) assert.deepEqual(run(name)(), { actions: [] });
});

for (const [name, fault] of Object.entries({
  throw: { cause: 'exception', message: 'Error: the plan fell apart', at: /^src\/index\.ts:5:/ },
  'async-handler': { cause: 'output', message: /^decide\(\) is async/, at: /^src\/index\.ts:5:/ },
})) {
  test(`the misbehaving module "${name}" is named as such`, async () => {
    const startIt = await buildAndLoad(join(SDK, 'test/misbehaving', name), 'behavior');
    assert.throws(() => startIt()(), fault);
  });
}

test('a default export that is no class, or of another kind, says what is wanted', async () => {
  const source = 'export default Date.now() === 13 ? {} : class { observe() {} };';
  const startIt = await buildAndLoad(project({ 'src/index.js': source }), 'trigger');
  const message = /must be a class that extends ClawclawTrigger, not an object/;
  assert.throws(() => startIt({}, Object.assign(new Host(), { nowMs: 13 })), { message });
  assert.throws(() => startIt(), { cause: 'exception', message: /no evaluate\(\) method: .*`kind`/ });
});
