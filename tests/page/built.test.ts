import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { BUILT, buildPage } from '../../page/build.ts';

test('the built page is what its source builds', async () => {
  assert.ok((await readFile(BUILT, 'utf8')) === (await buildPage()), 'run `npm run build:page`');
});
