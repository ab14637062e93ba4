// Lays out a package's files in a folder.

import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Platform } from './platforms.ts';
import { ENGINE_NOTICE, ROOT, executables } from './release.ts';

export function stageFromCheckout(paths: string[], folder: string): void {
  for (const path of paths) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
}

/** The engine inside the executable is others' work, whose licences must go with it. */
export function stageExecutables(built: string, platform: Platform, folder: string): void {
  cpSync(join(ROOT, 'sdk-js-shim/build', ENGINE_NOTICE), join(folder, ENGINE_NOTICE));
  for (const name of executables(platform)) {
    cpSync(join(built, name), join(folder, name), { dereference: true });
    // A downloaded artifact has lost its mode.
    chmodSync(join(folder, name), 0o755);
  }
}
