// The engine imports all of a world, used or not. So a module gets the world with the reader of speech
// only if its code names the function, and any other module still runs on a ccl that has no reader.

import { SDK_NAMESPACE } from './imports.mjs';

/**
 * Whether the author's code, or a dependency, names `readClaims`.
 * @param {string} code the bundle
 * @param {import('./places.mjs').SourceMap} map
 */
export function namesReadClaims(code, { sources, lines }) {
  const isOutsideSdk = (/** @type {number[]} */ [, source]) =>
    source !== undefined && !sources[source].startsWith(`${SDK_NAMESPACE}:`);
  return code.split('\n').some((line, index) => line.includes('readClaims') && lines[index]?.some(isOutsideSdk));
}

/**
 * The line that gives src/guest/api.ts its reader.
 * @param {boolean} readsSpeech
 */
export function speechImport(readsSpeech) {
  return readsSpeech ? "import CCL_SPEECH from 'clawclaw:speech/reader@1.0.0';\n" : 'var CCL_SPEECH = null;\n';
}
