// Finds the author's source line for a place in the bundle.

/**
 * Appended to the bundle by build/places.mjs. `lines` has an entry for each line of the bundle that
 * came from the author: a run of `column,file,line,column` joined by `;`, all counted from 1 but the file.
 */
declare const CCL_PLACES: { files: string[]; lines: Record<number, string | undefined> };

const STACK_FRAME = /user\.js:(\d+):(\d+)/g;

function placeAt(line: number, column: number): string | null {
  const spans = CCL_PLACES.lines[line]?.split(';').map((span) => span.split(',').map(Number));
  if (spans === undefined) return null;
  const [, file, sourceLine, sourceColumn] = spans.findLast(([start]) => start <= column) ?? spans[0];
  return `${CCL_PLACES.files[file]}:${sourceLine}:${sourceColumn}`;
}

/** The innermost frame that is the author's, so that a throw in a dependency names the call to it. */
export function placeOfError(error: unknown): string | null {
  const stack = (error as Error | null)?.stack;
  if (typeof stack !== 'string') return null;
  for (const [, line, column] of stack.matchAll(STACK_FRAME)) {
    const place = placeAt(Number(line), Number(column));
    if (place !== null) return place;
  }
  return null;
}

/** QuickJS gives each function the place where it begins. */
export function placeOfFunction(written: unknown): string | null {
  const { lineNumber = 0, columnNumber = 0 } = (written ?? {}) as { lineNumber?: number; columnNumber?: number };
  return placeAt(lineNumber, columnNumber);
}
