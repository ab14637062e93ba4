// A module imports the reader of speech only if its code names the function, so that its manifest
// requires no more than it uses.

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
