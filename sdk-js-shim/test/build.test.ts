import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { bundle } from '../build/bundle.mjs';
import { project, SDK } from './support/project.ts';

const MODULE = 'export default class { decide() { return {}; } }';

function build(files: Record<string, string>, kind = 'behavior') {
  const folder = project(files);
  const out = join(folder, 'out.wasm');
  const { status, stderr } = spawnSync(process.execPath, [join(SDK, 'build/cli.mjs'), folder, kind, out], {
    encoding: 'utf8',
  });
  return { status, stderr, folder, out };
}

const FAILURES: [scenario: string, files: Record<string, string>, said: RegExp][] = [
  [
    'a syntax error gives its file and line',
    { 'src/index.ts': `${MODULE}\nconst = 1;` },
    /Expected identifier[^]*src\/index\.ts:2:6/,
  ],
  [
    'a missing default export is named',
    { 'src/index.js': 'export class A {}' },
    /src\/index\.js has no default export/,
  ],
  ['an empty file has no default export', { 'src/index.js': '' }, /src\/index\.js has no default export/],
  ['a missing entry file is named', { 'index.ts': MODULE }, /has no src\/index\.ts or src\/index\.js/],
  ['two entry files are refused', { 'src/index.ts': MODULE, 'src/index.js': MODULE }, /has both/],
  [
    'a part of Node is refused with a reason',
    { 'src/index.js': `import 'node:fs';${MODULE}` },
    /"node:fs" is part of Node.*sandbox[^]*src\/index\.js:1/,
  ],
  [
    'a dependency that wants Node is named',
    { 'src/index.js': `import 'saver';${MODULE}`, 'node_modules/saver/index.js': `require('fs');` },
    /"fs" is part of Node[^]*node_modules\/saver\/index\.js:1/,
  ],
  ['a native addon is refused', { 'src/index.js': `import './a.node';${MODULE}`, 'src/a.node': '' }, /compiled code/],
  ['a missing package says how to add it', { 'src/index.js': `import 'absent';${MODULE}` }, /"absent".*npm install/],
  [
    'an unknown entry point lists the real ones',
    { 'src/index.js': `import 'ccl-sdk';${MODULE}` },
    /ccl-sdk\/behavior-plugin, /,
  ],
  ['a top-level await is refused', { 'src/index.js': `await 1;${MODULE}` }, /cannot use `await`[^]*src\/index\.js:1/],
];

for (const [scenario, files, said] of FAILURES) {
  test(scenario, () => {
    const { status, stderr, out } = build(files);
    assert.match(stderr, said);
    assert.doesNotMatch(stderr, /^\s+at .*\.mjs/m);
    assert.deepEqual([status, existsSync(out)], [1, false]);
  });
}

test('an unknown kind gives the usage', () => {
  const { status, stderr } = build({ 'src/index.js': MODULE }, 'plugin');
  assert.match(stderr, /^usage:/);
  assert.equal(status, 2);
});

test('a built module holds no path of the machine that built it', () => {
  const { status, stderr, folder, out } = build({ 'src/index.ts': `import 'ccl-sdk/behavior-plugin';${MODULE}` });
  assert.deepEqual([status, stderr], [0, '']);
  const component = readFileSync(out);
  assert.ok(component.includes('src/index.ts'));
  for (const part of [basename(SDK), basename(folder).slice(-6)]) assert.ok(!component.includes(part), part);
});

test("a package with a Node module's name, or one that does without Node in a browser, bundles", async () => {
  const folder = project({
    'src/index.js': `import 'events'; import 'portable';${MODULE}`,
    'node_modules/events/index.js': `console.log('the package');`,
    'node_modules/portable/package.json': '{ "browser": { "fs": false } }',
    'node_modules/portable/index.js': `console.log(require('fs'));`,
  });
  assert.match((await bundle(folder, 'behavior')).source, /the package/);
});
