// The real ccl in a sealed home, and a real browser.

import assert from 'node:assert/strict';
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after, afterEach } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { launch } from './browser.ts';

/** Long enough for a loaded machine. It only ever ends a test that has already failed. */
const PATIENCE_MS = 90_000;
const TARGET = resolve(fileURLToPath(new URL('../..', import.meta.url)), process.env.CARGO_TARGET_DIR ?? 'target');
const CCL = process.env.CCL ?? join(TARGET, 'debug', 'ccl');

export const HOSTILE = '</script></template><img src=x onerror="document.title=1"><!--$&{0}';

const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), 'ccl-page-'));
const [children, complaints]: [ChildProcess[], string[]] = [[], []];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  for (const child of children.splice(0)) child.kill('SIGKILL');
  assert.deepEqual(complaints.splice(0), []);
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

export class Home {
  readonly path = mkdtempSync(join(folder, 'home-'));
  private readonly options: { cwd: string; env: Record<string, string> } = {
    cwd: this.path,
    env: {
      HOME: this.path,
      CLAWCLAW_WORKSPACE_DIR: join(this.path, 'workspace'),
      CLAWCLAW_CACHE_DIR: join(TARGET, 'tmp', 'compiled'),
    },
  };

  with(variable: string, value: string): this {
    this.options.env[variable] = value;
    return this;
  }

  write(name: string, contents: string | Uint8Array): string {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    return path;
  }

  async text(...words: string[]): Promise<string> {
    return (await promisify(execFile)(CCL, words, this.options)).stdout;
  }

  /** Builds a JavaScript Behavior. That needs Node and npm's settings, so it has this process's environment. */
  async installBehavior(name: string, source: string): Promise<void> {
    const options = { cwd: this.path, env: { ...this.options.env, ...process.env } };
    await promisify(execFile)(CCL, ['module', 'new', name, '--kind', 'behavior', '--lang', 'js'], options);
    this.write(`${name}/src/index.js`, source);
    await promisify(execFile)(CCL, ['module', 'build', name, '--install'], options);
  }

  /** A command that fails gives its `error`. */
  async json(...words: string[]) {
    return JSON.parse(await this.text('--json', ...words).catch((failure) => failure.stdout || Promise.reject(failure)));
  }

  /** Starts a command that goes on, and gives what it has printed so far. */
  start(...words: string[]): { output: string; exited: Promise<unknown> } {
    const child = spawn(CCL, words, { ...this.options, stdio: ['ignore', 'pipe', 'inherit'] });
    const running = { output: '', exited: new Promise((resolve) => child.on('exit', resolve)) };
    child.stdout.setEncoding('utf8').on('data', (text) => (running.output += text));
    children.push(child);
    return running;
  }
}

/** The tests fail if a page throws, breaks its content policy, or asks for anything beyond its own origin. */
export async function open(url: string, options: BrowserContextOptions = {}, prepare?: (page: Page) => void): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1200, height: 760 }, locale: 'en', ...options });
  const own = url.startsWith('file:') ? url.split('#')[0]! : new URL(url).origin;
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => complaints.push(error.stack ?? error.message));
  page.on('console', (line) => line.text().includes('Content Security') && complaints.push(line.text()));
  page.on('request', (request) => request.url().startsWith(own) || complaints.push(request.url()));
  prepare?.(page);
  await page.goto(url);
  return page;
}

export async function eventually(check: () => unknown): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return void (await check());
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
  }
}

export function reads(locator: Locator, expected: RegExp): Promise<void> {
  return eventually(async () => assert.match((await locator.allTextContents()).join('\n'), expected));
}

/** How many of the roster's players show a role. */
export function showsRoles(page: Page, count: number): Promise<void> {
  const roles = page.locator('.roster small:is(.lobster, .crab, .neutral)');
  return eventually(async () => assert.equal(await roles.count(), count));
}

export async function staysText(page: Page, ...places: string[]): Promise<void> {
  for (const place of places) await page.locator(place).filter({ hasText: HOSTILE }).first().waitFor();
  assert.equal(await page.locator('img[src=x]').count(), 0);
  assert.equal(await page.title(), 'ClawClaw');
}
