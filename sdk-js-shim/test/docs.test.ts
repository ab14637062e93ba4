import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { project, SDK } from './support/project.ts';

const ROOT = join(SDK, '..');

test('every module in the manual type-checks', () => {
  const pages = ['sdk-js.md', 'porting.md'].map((page) => readFileSync(join(ROOT, 'docs', page), 'utf8')).join('');
  const modules = Array.from(pages.matchAll(/```ts\r?\n([^]*?)```/g), ([, code]) => code).filter((code) =>
    code.includes('export default'),
  );
  assert.ok(modules.length > 0);
  const sources = [join(SDK, 'src/*.ts')];
  const compilerOptions = { types: [], paths: { 'ccl-sdk/*': sources, '@myclaw163/clawclaw-cli/*': sources } };
  const folder = project({
    ...Object.fromEntries(modules.map((code, index) => [`module-${index}.ts`, code])),
    'tsconfig.json': JSON.stringify({ extends: join(ROOT, 'tsconfig.json'), compilerOptions, include: ['.'] }),
  });
  const { status, stdout } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', folder],
    { encoding: 'utf8' },
  );
  assert.deepEqual([stdout, status], ['', 0]);
});
