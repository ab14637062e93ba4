// The real executables, packed and installed. CCL_BIN_DIR names another folder of them, and
// CCL_PACKAGES_DIR a folder that is packed already.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { before, describe, test } from 'node:test';
import { LICENSE_FILES, NOTICE_PATHS, README_FILES, ROOT, VERSION, executables } from '../../packaging/release.ts';
import { checkInstalled } from './checks.ts';
import { type Installed, PLATFORM, TARBALLS, TARGET, executablesIn, npmInstall, pack, scratch } from './support.ts';

const { CCL_BIN_DIR, CCL_PACKAGES_DIR, CARGO_TARGET_DIR = 'target' } = process.env;
const FOLDER = `ccl-${VERSION}-${TARGET}`;
const ARCHIVE = `${FOLDER}.tar.gz`;
const NOTICES = NOTICE_PATHS.map((path) => basename(path));

const packed = CCL_PACKAGES_DIR ?? scratch();
if (!CCL_PACKAGES_DIR) pack(CCL_BIN_DIR ?? resolve(ROOT, CARGO_TARGET_DIR, 'debug'), TARGET, packed);

test('each package has its checksum beside it', () => {
  const names = [ARCHIVE, ...TARBALLS];
  assert.deepEqual(readdirSync(packed).sort(), names.flatMap((name) => [name, `${name}.sha256`]).sort());
  for (const name of names) {
    const digest = createHash('sha256').update(readFileSync(join(packed, name))).digest('hex');
    assert.equal(readFileSync(join(packed, `${name}.sha256`), 'utf8'), `${digest}  ${name}\n`);
  }
});

test('the notices name each crate of the executables, at its locked version', () => {
  const notices = new Set(readFileSync(join(ROOT, NOTICE_PATHS[1]!), 'utf8').split('\n'));
  const tree = ['tree', '--locked', '--package', 'ccl-cli', '--edges', 'normal', '--prefix', 'none'];
  const crates = [...execFileSync('cargo', tree, { cwd: ROOT, encoding: 'utf8' }).matchAll(/^(?!ccl\b)(\S+) v(\S+)/gm)];
  assert.ok(crates.some(([, name]) => name === 'wasmtime'));
  const missing = crates.map(([, name, version]) => `- ${name} ${version}`).filter((line) => !notices.has(line));
  assert.deepEqual(missing, [], 'Run packaging/notices/make.sh.');
});

describe('the archive', () => {
  const cwd = scratch();
  before(() => {
    copyFileSync(join(packed, ARCHIVE), join(cwd, ARCHIVE));
    execFileSync('tar', ['-xzf', ARCHIVE], { cwd });
  });

  test('it holds the executables, the licences and the manual', () => {
    const expected = [...executables(PLATFORM), ...NOTICES, ...LICENSE_FILES, ...README_FILES, 'docs'];
    assert.deepEqual(readdirSync(join(cwd, FOLDER)).sort(), expected.sort());
  });

  checkInstalled(() => executablesIn(join(cwd, FOLDER)));
});

describe('the npm packages', () => {
  let installed: Installed;
  before(() => void (installed = npmInstall(packed, TARBALLS)));

  test('the executables come with their notices', () => {
    const files = execFileSync('tar', ['-tzf', TARBALLS[1]!], { cwd: packed, encoding: 'utf8' });
    assert.deepEqual(NOTICES.filter((name) => !files.includes(`package/${name}`)), []);
  });

  checkInstalled(() => installed);
});
