// The ccl that CCL_PROGRAM names, in a folder with a Chinese name and a space. A `.exe` on Linux runs under Wine.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync, mkdirSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT, VERSION } from '../../packaging/release.ts';
import { Running, scratch } from '../packages/support.ts';

const PROGRAM = resolve(process.env.CCL_PROGRAM ?? assert.fail('Run tests/windows/run.sh.'));
export const IS_FOR_WINDOWS = PROGRAM.endsWith('.exe');
export const IS_WINE = IS_FOR_WINDOWS && process.platform !== 'win32';
export const SYSTEM = IS_WINE ? 'wine' : `${process.platform}-${process.arch}`;
/** The games that each system plays, with the bots and a JavaScript module. */
export const EXCHANGED_RUN = ['arena', 'run', '--fresh', '--games', '4', '--seat', 'ts-behavior.wasm'];

/** Every player of a test file compiles the starters into this one folder. */
const CACHE = scratch();

/** It holds a folder from each system. */
export const exchangeFolder = () => resolve(process.env.CCL_EXCHANGE_DIR ?? assert.fail('Set CCL_EXCHANGE_DIR.'));

export class Player {
  readonly home = join(scratch(), '龙虾 杀');

  constructor(private readonly env: Record<string, string> = {}) {
    mkdirSync(this.home);
  }

  /** Takes a file or a folder out of the workspace that this release stored, as `name`. */
  unpack(path: string, name: string): void {
    const cwd = scratch();
    // A relative path, since GNU tar takes `C:` for a host.
    copyFileSync(join(ROOT, 'tests/promises/released', `${VERSION}.tar.xz`), join(cwd, 'kept.tar.xz'));
    execFileSync('tar', ['-xJf', 'kept.tar.xz', path], { cwd });
    renameSync(join(cwd, path), join(this.home, name));
  }

  start(...words: string[]): Running {
    const [program, ...rest] = [...(IS_WINE ? ['wine'] : []), PROGRAM, ...words];
    const folders = { CLAWCLAW_WORKSPACE_DIR: '工作 区', CLAWCLAW_CACHE_DIR: IS_WINE ? `Z:${CACHE}` : CACHE };
    const outer = Object.entries(process.env).filter(([name]) => /^(PATH|SYSTEMROOT|WINE.*|LC_ALL)$/i.test(name));
    const env = { ...Object.fromEntries(outer), HOME: this.home, USERPROFILE: this.home, ...folders, ...this.env };
    return new Running(spawn(program!, rest, { cwd: this.home, env }));
  }

  async json(...words: string[]) {
    return JSON.parse(await this.start('--json', ...words).succeeds());
  }
}
