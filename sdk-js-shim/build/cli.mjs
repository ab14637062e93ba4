// What `ccl module build` runs. It exits with 1 when the project is at fault, and 2 when the call is.

import { writeFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';

import { BuildError } from './error.mjs';

const USAGE = 'usage: node cli.mjs PROJECT_DIR behavior|perception|trigger OUT.wasm';

const [project, kind, out, ...extra] = process.argv.slice(2);
if (out === undefined || extra.length > 0 || (kind !== 'behavior' && kind !== 'perception' && kind !== 'trigger')) {
  console.error(USAGE);
  process.exit(2);
}

// The engine runs for a moment only. Optimising it would double the build's work, and Node would wait for that.
setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');

try {
  const { buildComponent } = await import('./component.mjs').catch((error) => {
    throw new BuildError(`the build tools did not load. Run \`npm install\` in the project.\n${error.message}`);
  });
  const { component, warnings } = await buildComponent({ project, kind });
  process.stderr.write(warnings);
  await writeFile(out, component).catch((error) => {
    throw new BuildError(`cannot write the module: ${error.message}`);
  });
} catch (error) {
  if (!(error instanceof BuildError)) throw error;
  console.error(`error: ${error.message.trimEnd()}`);
  process.exitCode = 1;
}
