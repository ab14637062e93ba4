// An installed ccl, as a player without a Rust toolchain has it: outside the checkout, in a sealed home.

import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, execFileSync, execSync, spawn } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { after, afterEach } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { NPM_NAME } from '../../packaging/npm.ts';
import { PLATFORMS } from '../../packaging/platforms.ts';
import { ROOT, VERSION } from '../../packaging/release.ts';

/** Long enough for a loaded machine. It only ever ends a test that has already failed. */
export const PATIENCE = { timeout: 600_000 };
export const IS_WINDOWS = process.platform === 'win32';
export const [TARGET, PLATFORM] =
  [...PLATFORMS].find(([, { os, cpu }]) => os === process.platform && cpu === process.arch) ??
  assert.fail('this machine is not a release target');
export const TARBALLS = [`${NPM_NAME}-${VERSION}.tgz`, `${NPM_NAME}-${PLATFORM.os}-${PLATFORM.cpu}-${VERSION}.tgz`];
/** Only Linux enforces the cap. */
const CAPPED = process.platform === 'linux' ? ['/bin/sh', '-c', 'ulimit -v 4194304 && exec "$0" "$@"'] : [];

const root = mkdtempSync(join(tmpdir(), 'ccl-packages-'));
const running: Running[] = [];

afterEach(() => running.splice(0).forEach((it) => it.discard()));
after(() => rmSync(root, { recursive: true, maxRetries: 5 }));

/** Players' paths have spaces. */
export const scratch = () => mkdtempSync(join(root, 'a folder '));

export interface Installed {
  /** All of the PATH. */
  path: string;
  /** The words that start a command. */
  words(command: string): string[];
}

export function executablesIn(folder: string): Installed {
  return { path: folder, words: (command) => [join(folder, command)] };
}

export function pack(...words: string[]): void {
  execFileSync(process.execPath, ['--import', 'tsx', 'packaging/pack.ts', ...words], { cwd: ROOT, stdio: 'pipe' });
}

/** Installs globally into a new prefix, with an empty cache and no network. */
export function npmInstall(packed: string, tarballs: string[]): Installed & { prefix: string } {
  const [folder, nodeOnly] = [scratch(), scratch()];
  for (const name of tarballs) copyFileSync(join(packed, name), join(folder, name));
  const options = '--global --prefix prefix --cache cache --offline --ignore-scripts --no-audit --no-fund';
  execSync(`npm install ${options} ${tarballs.map((name) => `./${name}`).join(' ')}`, { cwd: folder, stdio: 'pipe' });
  symlinkSync(process.execPath, join(nodeOnly, basename(process.execPath)));
  const prefix = join(folder, 'prefix');
  // What npm's batch file runs.
  const onWindows = (command: string) => [process.execPath, join(prefix, 'node_modules', NPM_NAME, `${command}.mjs`)];
  return { prefix, path: nodeOnly, words: IS_WINDOWS ? onWindows : (command) => [join(prefix, 'bin', command)] };
}

export class Running {
  stdout = '';
  stderr = '';
  /** Settles once nothing holds its output open, so an orphan keeps it waiting. */
  readonly ended: Promise<{ code: number | null; signal: string | null }>;
  private hasEnded = false;

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = new Promise((resolve) =>
      child.on('close', (code, signal) => {
        this.hasEnded = true;
        resolve({ code, signal });
      }),
    );
    running.push(this);
  }

  async prints(expected: RegExp): Promise<void> {
    while (!this.hasEnded && !expected.test(this.stdout)) await sleep(20);
    assert.match(this.stdout, expected, `it ended before ${expected}:\n${this.stdout}${this.stderr}`);
  }

  async succeeds(): Promise<string> {
    assert.deepEqual(await this.ended, { code: 0, signal: null }, this.stdout + this.stderr);
    return this.stdout;
  }

  discard(): void {
    this.child.kill('SIGKILL');
    for (const pipe of this.child.stdio) pipe?.destroy();
  }
}

export class Player {
  private readonly home = scratch();

  constructor(
    private readonly installed: Installed,
    private readonly env: Record<string, string> = {},
  ) {}

  start(command: string, ...words: string[]): Running {
    const [program, ...rest] = [...CAPPED, ...this.installed.words(command), ...words];
    const env = { PATH: this.installed.path, HOME: this.home, APPDATA: this.home, ...this.env };
    return new Running(spawn(program!, rest, { cwd: this.home, env }));
  }

  async json(...words: string[]) {
    return JSON.parse(await this.start('ccl', '--json', ...words).succeeds());
  }
}
