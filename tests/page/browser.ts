import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const UNWANTED = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'];

export function launch(): Promise<Browser> {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, 'this needs `chromium` on PATH, or its path in CHROMIUM');
  return chromium.launch({ executablePath, args: UNWANTED.map((name) => `--disable-${name}`) });
}
