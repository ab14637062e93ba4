// Lays out a package's files in a folder.

import { chmodSync, cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Platform } from './platforms.ts';
import { NOTICE_PATHS, ROOT, executables } from './release.ts';

export function stageFromCheckout(paths: string[], folder: string): void {
  for (const path of paths) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
}

export function stageExecutables(built: string, platform: Platform, folder: string): void {
  for (const path of NOTICE_PATHS) cpSync(join(ROOT, path), join(folder, basename(path)));
  for (const name of executables(platform)) {
    cpSync(join(built, name), join(folder, name), { dereference: true });
    // A downloaded artifact has lost its mode.
    chmodSync(join(folder, name), 0o755);
  }
}
