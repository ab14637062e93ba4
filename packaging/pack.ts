// Makes one target's release archive and npm packages, and their checksums. It publishes nothing.

import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { packArchive } from './archive.ts';
import { packLauncher, packPlatform } from './npm.ts';
import { PLATFORMS } from './platforms.ts';
import { executables } from './release.ts';

function refuse(cause: string, hint: string): never {
  console.error(`error: ${cause}\n hint: ${hint}`);
  process.exit(2);
}

const [built, target, out, ...extra] = process.argv.slice(2);
if (!built || !target || !out || extra.length > 0) {
  refuse('it takes three arguments', 'Run `npx tsx packaging/pack.ts EXECUTABLES_DIR TARGET OUT_DIR`.');
}
const platform =
  PLATFORMS.get(target) ?? refuse(`${target} is not a release target`, `Choose from ${[...PLATFORMS.keys()].join(', ')}.`);
const missing = executables(platform).find((name) => !existsSync(join(built, name)));
if (missing) refuse(`${built} has no ${missing}`, `Run \`cargo build --release --target ${target}\`, and name the folder it fills.`);

mkdirSync(out, { recursive: true });
const scratch = mkdtempSync(join(tmpdir(), 'ccl-pack-'));
try {
  const packages = [packArchive(built, target, platform, scratch), packPlatform(built, platform, scratch), packLauncher(scratch)];
  for (const path of packages) {
    const name = basename(path);
    copyFileSync(path, join(out, name));
    writeFileSync(join(out, `${name}.sha256`), `${createHash('sha256').update(readFileSync(path)).digest('hex')}  ${name}\n`);
    console.log(join(out, name));
  }
} finally {
  rmSync(scratch, { recursive: true });
}
