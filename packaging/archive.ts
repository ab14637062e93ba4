import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Platform } from './platforms.ts';
import { LICENSE_FILES, README_FILES, VERSION } from './release.ts';
import { stageExecutables, stageFromCheckout } from './stage.ts';

/** Gives the archive's path, inside `scratch`. */
export function packArchive(built: string, target: string, platform: Platform, scratch: string): string {
  const name = `ccl-${VERSION}-${target}`;
  stageExecutables(built, platform, join(scratch, name));
  stageFromCheckout([...LICENSE_FILES, ...README_FILES, 'docs'], join(scratch, name));
  // Relative paths, since GNU tar takes `C:` for a host. The variable keeps macOS's `._` files out.
  execFileSync('tar', ['-czf', `${name}.tar.gz`, name], { cwd: scratch, env: { ...process.env, COPYFILE_DISABLE: '1' } });
  return join(scratch, `${name}.tar.gz`);
}
