import { decode } from '@jridgewell/sourcemap-codec';

const NOT_THE_AUTHORS = /^ccl(-sdk)?:|(^|\/)node_modules\//;

/**
 * The table that src/guest/places.ts reads. A source map must be decoded from its start, which could
 * take more fuel than a faulting call has left. This is by line, and holds the author's files only.
 * @param {{ sources: string[], mappings: string }} map
 */
export function placesTable({ sources, mappings }) {
  const paths = sources.map(decodeURIComponent);
  const files = paths.filter((path) => !NOT_THE_AUTHORS.test(path));
  const fileOfSource = paths.map((path) => files.indexOf(path));

  /** @type {Record<number, string>} */
  const lines = {};
  decode(mappings).forEach((segments, index) => {
    const spans = segments.flatMap((segment) => {
      if (segment.length === 1 || fileOfSource[segment[1]] < 0) return [];
      const [column, source, sourceLine, sourceColumn] = segment;
      return [[column + 1, fileOfSource[source], sourceLine + 1, sourceColumn + 1].join()];
    });
    if (spans.length > 0) lines[index + 1] = spans.join(';');
  });
  return `var CCL_PLACES = ${JSON.stringify({ files, lines })};\n`;
}
