// Makes projects as `ccl module new` does, and takes them through a real `npm install`.

import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { buildAndLoad } from './support/component.ts';
import { frame } from './support/host.ts';
import { project, SDK } from './support/project.ts';

const folder = project({});
const copy = (from: string, to: string) =>
  cpSync(from, join(folder, to), { recursive: true, filter: (path) => basename(path) !== 'node_modules' });
copy(SDK, '.ccl/sdk');
copy(join(SDK, 'templates/shared'), '.');
execSync('npm install --prefer-offline', { cwd: folder, stdio: 'pipe' });

const WITNESS = frame({
  players: [[3, 150, 200, 'galley']],
  bodies: [[2, 160, 200, 'galley']],
  events: [[1, 'kill', 12, 3, 2]],
});
const EXPECTED = {
  behavior: {
    actions: [{ kind: 'report', seat: 0, x: 0, y: 0 }],
    sleep: { untilMs: 4200, events: ['activity_ended', 'action_refused'] },
  },
  perception: {
    events: [{ type: 'visual.alone_with', payload: '{"seat":3,"room":"galley"}' }],
    sleep: { events: ['view_changed'] },
  },
  trigger: { fire: '{"seat":3}' },
};

for (const kind of ['behavior', 'perception', 'trigger'] as const) {
  for (const language of ['ts', 'js']) {
    test(`the ${language} ${kind} template type-checks, builds and answers a frame`, async () => {
      rmSync(join(folder, 'src'), { recursive: true, force: true });
      copy(join(SDK, 'templates', kind, language), '.');
      writeFileSync(
        join(folder, 'src/alias.ts'),
        `export type { GameState } from '@myclaw163/clawclaw-cli/module-input';`,
      );
      execSync('npm run typecheck', { cwd: folder, encoding: 'utf8' });
      execFileSync(process.execPath, ['.ccl/sdk/build/cli.mjs', '.', kind, 'out.wasm'], { cwd: folder });
      assert.ok(readFileSync(join(folder, 'out.wasm')).includes('clawclaw:javascript/engine'));
      // Only ccl can give a module its engine, so the one that runs here is built with it inside.
      const start = await buildAndLoad(folder, kind);
      assert.deepEqual(start({ report: true })(WITNESS), EXPECTED[kind]);
    });
  }
}
