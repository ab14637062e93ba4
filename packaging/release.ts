// What every package of a release shares.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Platform } from './platforms.ts';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const VERSION = workspaceField('version');
export const LICENSE = workspaceField('license');
export const COMMANDS = ['ccl', 'clawclaw-channel'];
export const LICENSE_FILES = ['LICENSE-APACHE', 'LICENSE-MIT'];
/** The executables hold others' work, whose licences must go with them. */
export const NOTICE_PATHS = ['sdk-js-shim/build/ENGINE-NOTICE.txt', 'packaging/notices/THIRD-PARTY-NOTICES.txt'];
export const README_FILES = ['README.md', 'README.zh-CN.md'];

export function executables({ os }: Platform): string[] {
  return COMMANDS.map((command) => (os === 'win32' ? `${command}.exe` : command));
}

function workspaceField(name: string): string {
  const tables = readFileSync(join(ROOT, 'Cargo.toml'), 'utf8').split(/^\[/m);
  const value = tables.find((table) => table.startsWith('workspace.package]'))?.match(`\n${name} *= *"(.+?)"`)?.[1];
  if (!value) throw new Error(`Cargo.toml has no \`${name}\` under [workspace.package]`);
  return value;
}
