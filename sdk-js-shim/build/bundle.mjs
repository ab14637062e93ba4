import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

import { build, formatMessages } from 'esbuild';

import { BuildError } from './error.mjs';
import { ENTRY, importsPlugin, sdkPath } from './imports.mjs';
import { placesTable, readSourceMap } from './places.mjs';
import { namesReadClaims } from './speech.mjs';

const ENTRY_FILES = ['src/index.ts', 'src/index.js'];

/** @param {string} entry */
const noDefaultExport = (entry) =>
  `${entry} has no default export. Write \`export default class\` for the module's class.`;

/**
 * The author's code, its dependencies and the SDK's side of one world, as one ES module.
 * @param {string} project
 * @param {import('./component.mjs').Kind} kind
 */
export async function bundle(project, kind) {
  const entry = findEntry(project);
  const root = realpathSync(project);
  const result = await build({
    absWorkingDir: root,
    entryPoints: [sdkPath(`guest/${kind}.ts`)],
    outfile: 'module.js',
    write: false,
    bundle: true,
    format: 'esm',
    // A package's browser build is the one least likely to want Node.
    platform: 'browser',
    target: 'es2024',
    // The engine never runs a Promise's callbacks. Rewritten, `async` goes through the SDK's own `Promise`.
    supported: { 'async-await': false, 'top-level-await': false },
    sourcemap: 'external',
    sourcesContent: false,
    legalComments: 'eof',
    metafile: true,
    logLevel: 'silent',
    plugins: [importsPlugin(root, entry)],
  }).catch(async (failure) => {
    if (!Array.isArray(failure.errors)) throw failure;
    const errors = failure.errors.map((/** @type {import('esbuild').Message} */ error) => explain(error, entry));
    throw new BuildError(`the code did not compile.\n\n${await format(errors, 'error')}`);
  });
  // A file with no exports of either style passes for CommonJS, whose default export is an empty object.
  if (entry in result.metafile.inputs && result.metafile.inputs[entry].format === undefined)
    throw new BuildError(noDefaultExport(entry));
  const [mapFile, { text: code }] = result.outputFiles;
  const map = readSourceMap(mapFile.text);
  const readsSpeech = namesReadClaims(code, map);
  const source = code + placesTable(map);
  return { source, readsSpeech, warnings: await format(result.warnings, 'warning') };
}

/** @param {string} project */
function findEntry(project) {
  const found = ENTRY_FILES.filter((file) => existsSync(join(project, file)));
  if (found.length === 0)
    throw new BuildError(`${project} has no ${ENTRY_FILES.join(' or ')}. A module's code begins in one of them.`);
  if (found.length > 1)
    throw new BuildError(`${project} has both ${found.join(' and ')}. Remove the one that is not the module.`);
  return found[0];
}

/**
 * Rewords what esbuild would explain by its own options, or by files that the author never wrote.
 * @param {import('esbuild').Message} error
 * @param {string} entry
 * @returns {import('esbuild').PartialMessage}
 */
function explain(error, entry) {
  const { text, location } = error;
  if (location?.file === ENTRY && text.startsWith('No matching export')) {
    return { text: noDefaultExport(entry) };
  }
  if (text.startsWith('Top-level await')) {
    return { location, text: 'A module cannot use `await` at its top level. Put it in `async run(bot)`.' };
  }
  if (text.startsWith('Could not resolve') && error.notes.some((note) => note.text.includes('as external'))) {
    return { location, text: `${text}. If it is an npm package, add it with \`npm install\`.` };
  }
  return error;
}

/**
 * @param {import('esbuild').PartialMessage[]} messages
 * @param {'error' | 'warning'} kind
 */
async function format(messages, kind) {
  return (await formatMessages(messages, { kind })).join('');
}
