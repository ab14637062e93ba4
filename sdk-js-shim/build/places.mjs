import { decode } from '@jridgewell/sourcemap-codec';

const NOT_THE_AUTHORS = /^ccl(-sdk)?:|(^|\/)node_modules\//;

/** @typedef {ReturnType<typeof readSourceMap>} SourceMap */

/** @param {string} json */
export function readSourceMap(json) {
  /** @type {{ sources: string[], mappings: string }} */
  const { sources, mappings } = JSON.parse(json);
  return { sources: sources.map(decodeURIComponent), lines: decode(mappings) };
}

/**
 * The table that src/guest/places.ts reads. A source map must be decoded from its start, which could
 * take more fuel than a faulting call has left. This is by line, and holds the author's files only.
 * @param {SourceMap} map
 */
export function placesTable(map) {
  const files = map.sources.filter((path) => !NOT_THE_AUTHORS.test(path));
  const fileOfSource = map.sources.map((path) => files.indexOf(path));

  /** @type {Record<number, string>} */
  const lines = {};
  map.lines.forEach((segments, index) => {
    const spans = segments.flatMap((segment) => {
      if (segment.length === 1 || fileOfSource[segment[1]] < 0) return [];
      const [column, source, sourceLine, sourceColumn] = segment;
      return [[column + 1, fileOfSource[source], sourceLine + 1, sourceColumn + 1].join()];
    });
    if (spans.length > 0) lines[index + 1] = spans.join(';');
  });
  return `var CCL_PLACES = ${JSON.stringify({ files, lines })};\n`;
}
