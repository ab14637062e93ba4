// Finds an executable in the package that npm chose for this platform.

import { accessSync, constants, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const BUILD = 'build ccl from its source with `cargo install --locked --path host/cli`';

/** @type {{ name: string, version: string, optionalDependencies: Record<string, string> }} */
const own = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

/** @type {(cause: string, hint: string) => never} */
function fail(cause, hint) {
  console.error(`error: ${cause}\n hint: ${hint}`);
  process.exit(1);
}

/** @type {(path: string, error: unknown) => never} */
export function cannotRun(path, error) {
  fail(`${path} cannot run: ${error}`, `Install ${own.name} again, or ${BUILD}.`);
}

/** @param {string} command */
export function locate(command) {
  const platform = `${process.platform}-${process.arch}`;
  const carrier = `${own.name}-${platform}`;
  if (!(carrier in own.optionalDependencies)) {
    const supported = Object.keys(own.optionalDependencies).map((name) => name.slice(own.name.length + 1));
    fail(`${own.name} has no executables for ${platform}`, `Use one of ${supported.join(', ')}, or ${BUILD}.`);
  }
  const path = resolve(carrier, process.platform === 'win32' ? `${command}.exe` : command);
  try {
    // Node aborts if `execve` fails.
    accessSync(path, constants.X_OK);
  } catch (error) {
    cannotRun(path, error);
  }
  return path;
}

/** @type {(carrier: string, file: string) => string} */
function resolve(carrier, file) {
  try {
    return createRequire(import.meta.url).resolve(`${carrier}/${file}`);
  } catch {
    const musl = process.platform === 'linux' ? ` On a Linux without glibc, such as Alpine, ${BUILD}.` : '';
    fail(
      `${carrier} ${own.version}, the optional dependency that holds ${file}, is not installed`,
      `Install ${own.name} again on this machine, with \`--include=optional\`.${musl}`,
    );
  }
}
