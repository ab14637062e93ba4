// The npm packages: one with the launcher, which depends optionally on one for each platform.

import { execSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLATFORMS, type Platform } from './platforms.ts';
import { COMMANDS, LICENSE, LICENSE_FILES, README_FILES, ROOT, VERSION } from './release.ts';
import { stageExecutables, stageFromCheckout } from './stage.ts';

export const NPM_NAME = 'clawclaw-ccl';

const nameFor = ({ os, cpu }: Platform) => `${NPM_NAME}-${os}-${cpu}`;

/** Gives the tarball's path, inside `scratch`. */
export function packLauncher(scratch: string): string {
  const folder = join(scratch, NPM_NAME);
  cpSync(join(ROOT, 'packaging', 'launcher'), folder, { recursive: true });
  stageFromCheckout(README_FILES, folder);
  return pack(folder, NPM_NAME, {
    description: 'The client and module runtime for ClawClaw',
    engines: { node: '>=20' },
    bin: Object.fromEntries(COMMANDS.map((command) => [command, `${command}.mjs`])),
    optionalDependencies: Object.fromEntries([...PLATFORMS.values()].map((platform) => [nameFor(platform), VERSION])),
  });
}

/** Gives the tarball's path, inside `scratch`. */
export function packPlatform(built: string, platform: Platform, scratch: string): string {
  const folder = join(scratch, nameFor(platform));
  stageExecutables(built, platform, folder);
  return pack(folder, nameFor(platform), {
    description: `The executables of ${NPM_NAME} for ${platform.os} on ${platform.cpu}`,
    os: [platform.os],
    cpu: [platform.cpu],
    libc: platform.libc && [platform.libc],
    // Yarn would keep it in a zip file, where nothing can run.
    preferUnplugged: true,
  });
}

function pack(folder: string, name: string, fields: object): string {
  stageFromCheckout(LICENSE_FILES, folder);
  const manifest = { name, version: VERSION, license: LICENSE, ...fields };
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  // Through a shell, since npm is a batch file on Windows.
  execSync('npm pack --offline --loglevel=error', { cwd: folder });
  return join(folder, `${name}-${VERSION}.tgz`);
}
