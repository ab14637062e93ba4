// The packing script and the npm launcher, on Unix, with a shell script in the executables' place.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { NPM_NAME } from '../../packaging/npm.ts';
import { PLATFORMS } from '../../packaging/platforms.ts';
import { COMMANDS, ROOT, VERSION, executables } from '../../packaging/release.ts';
import { type Installed, PATIENCE, PLATFORM, Player, TARBALLS, TARGET, npmInstall, pack, scratch } from './support.ts';

const CARRIER = `${NPM_NAME}-${PLATFORM.os}-${PLATFORM.cpu}`;
/** It runs its first argument. */
const STAND_IN = '#!/bin/sh\nscript=$1; shift; eval "$script"\n';
/** Ends by itself in a minute, should a test leave it behind. */
const WAIT = 'echo ready; n=0; while [ $((n += 1)) -lt 600 ]; do command -p sleep 0.1; done; echo outlived';

const [built, packed] = [scratch(), scratch()];
for (const command of COMMANDS) writeFileSync(join(built, command), STAND_IN);
pack(built, TARGET, packed);
const installed = npmInstall(packed, TARBALLS);

/** Node runs `script` before the launcher. */
function playerAfter(script: string, where: Installed = installed): Player {
  return new Player(where, { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` });
}

async function refuses(player: Player, expected: RegExp): Promise<void> {
  const run = player.start('ccl');
  assert.deepEqual([(await run.ended).code, run.stdout], [1, '']);
  assert.match(run.stderr, expected);
}

function manifestOf(folder: string, tarball: string) {
  return JSON.parse(execFileSync('tar', ['-xzOf', join(folder, tarball), 'package/package.json'], { encoding: 'utf8' }));
}

for (const [way, script] of [['as this Node runs it', ''], ['without execve', 'delete process.execve']] as const) {
  describe(way, () => {
    const player = playerAfter(script);

    test('arguments, the three streams and the exit code pass through', PATIENCE, async () => {
      const words = ['two words', '', '$HOME "龙虾" *', '--version'];
      const run = player.start('ccl', 'read line; printf "%s|" "$@"; echo "$line" >&2; exit 42', ...words);
      run.child.stdin.end('typed\n');
      assert.deepEqual([(await run.ended).code, run.stdout, run.stderr], [42, `${words.join('|')}|`, 'typed\n']);
    });

    for (const name of ['HUP', 'INT', 'QUIT', 'TERM'] as const) {
      test(`SIG${name} reaches the executable, which chooses how it ends`, PATIENCE, async () => {
        const run = player.start('ccl', `trap 'exit 7' ${name}; ${WAIT}`);
        await run.prints(/ready/);
        run.child.kill(`SIG${name}`);
        assert.deepEqual(await run.ended, { code: 7, signal: null });
      });
    }

    test('the caller sees the signal that ended the executable', PATIENCE, async () => {
      for (const name of ['TERM', 'KILL']) {
        assert.deepEqual(await player.start('ccl', `kill -s ${name} $$`).ended, { code: null, signal: `SIG${name}` });
      }
    });

    test('SIGKILL leaves no orphan', PATIENCE, async () => {
      const run = player.start('ccl', `trap '' TERM; command -p sleep 1; ${WAIT}`);
      await run.prints(/ready/);
      run.child.kill('SIGKILL');
      assert.deepEqual([(await run.ended).signal, run.stdout], ['SIGKILL', 'ready\n']);
    });
  });
}

test('an unsupported platform is named', PATIENCE, async () => {
  const player = playerAfter('Object.defineProperty(process, "arch", { value: "s390x" })');
  await refuses(player, /^error: .* no executables for \w+-s390x\n hint: Use one of linux-x64, .*cargo install.*\n$/);
});

test('an omitted optional dependency is named', PATIENCE, async () => {
  const player = new Player(npmInstall(packed, TARBALLS.slice(0, 1)));
  await refuses(player, new RegExp(`^error: ${CARRIER} .* is not installed\n hint: .*--include=optional.*\n$`));
});

test('an executable that cannot run is named', PATIENCE, async () => {
  const damaged = npmInstall(packed, TARBALLS);
  chmodSync(join(damaged.prefix, 'lib', 'node_modules', CARRIER, 'ccl'), 0o644);
  await refuses(new Player(damaged), /^error: .*\/ccl cannot run: .*EACCES.*\n hint: Install .*\n$/);
});

test('every target’s package is one that the launcher asks for, and none has a script', PATIENCE, () => {
  const launcher = manifestOf(packed, TARBALLS[0]!);
  const workflow = readFileSync(join(ROOT, '.github/workflows/release.yml'), 'utf8');
  assert.deepEqual([...workflow.matchAll(/- target: (\S+)/g)].map(([, target]) => target), [...PLATFORMS.keys()]);
  assert.equal(launcher.scripts, undefined);
  for (const [target, platform] of PLATFORMS) {
    for (const name of executables(platform)) writeFileSync(join(built, name), STAND_IN);
    const out = scratch();
    pack(built, target, out);
    const { name, version, os, cpu, scripts } = manifestOf(out, `${NPM_NAME}-${platform.os}-${platform.cpu}-${VERSION}.tgz`);
    assert.deepEqual([version, os, cpu, scripts], [launcher.optionalDependencies[name], [platform.os], [platform.cpu], undefined]);
    assert.deepEqual(readFileSync(join(out, TARBALLS[0]!)), readFileSync(join(packed, TARBALLS[0]!)));
  }
});

test('packing refuses what it cannot pack', PATIENCE, () => {
  assert.throws(() => pack(built), /error: it takes three arguments/);
  assert.throws(() => pack(built, 'vax', scratch()), /error: vax is not a release target\n hint: Choose from x86_64/);
  assert.throws(() => pack(scratch(), TARGET, scratch()), /error: .* has no ccl\n hint: Run `cargo build/);
});
