import assert from 'node:assert/strict';
import { test } from 'node:test';

import { bundle } from '../build/bundle.mjs';
import { Scene } from '../src/testing.ts';
import { buildAndLoad } from './support/component.ts';
import { project } from './support/project.ts';

const BLANK = { other: null, room: null, role: null, witnessed: false, topic: null, source: null };

test('readClaims reaches the host, and a wrong argument is a TypeError', async () => {
  const source = `export default class {
    constructor({ text, seat }) { this.observe = (_, api) => [{ type: 'visual.heard', payload: api.readClaims(text, seat)[0] }]; }
  }`;
  const start = await buildAndLoad(project({ 'src/index.js': source }), 'perception');
  const [{ payload }] = start({ text: '我和3号在一起', seat: 2 })().events;
  const claim = { ...BLANK, kind: 'with', about: 3, other: 2, witnessed: true, quote: '我和3号在一起' };
  assert.deepEqual(JSON.parse(payload), claim);
  for (const inputs of [{ text: 'hello' }, { text: 'hello', seat: null }, { seat: 2 }]) {
    assert.throws(() => start(inputs)(), { cause: 'exception', message: /^TypeError: api.readClaims needs/ });
  }
});

test('the reader is linked if the code or a dependency names it, and not for a comment', async () => {
  const readsSpeech = async (code: string, dependency = '') => {
    const source = `import 'ccl-sdk/behavior-plugin'; import 'ears';\n${code}\nexport default class {}`;
    const folder = project({ 'src/index.js': source, 'node_modules/ears/index.js': dependency });
    return (await bundle(folder, 'behavior')).readsSpeech;
  };
  assert.equal(await readsSpeech('// api.readClaims(text, 2)'), false);
  assert.equal(await readsSpeech('globalThis.hear = ({ readClaims }) => readClaims;'), true);
  assert.equal(await readsSpeech('', 'exports.hear = (api) => api.readClaims("", 1);'), true);
});

test('a scene gives the claims that a test has scripted, and no others', () => {
  const { api } = new Scene().claims('It was 2.', { kind: 'killed', about: 2, other: 5 });
  assert.deepEqual(api.readClaims('It was 2.', 4), [{ ...BLANK, kind: 'killed', about: 2, other: 5, quote: 'It was 2.' }]);
  assert.deepEqual(api.readClaims('It was 3.', 4), []);
});
