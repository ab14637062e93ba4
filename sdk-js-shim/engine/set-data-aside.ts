// Usage: set-data-aside.ts LINKED.wasm OUT.wasm
//
// An instance's memory begins as its module's snapshot, so the engine must not write its own first state
// over that. This moves the data to a custom section, from where the build restores it, and drops the
// start function, which only clears memory.

import { readFileSync, writeFileSync } from 'node:fs';

import { bytes, CORE_PREAMBLE, CoreSection, name, section, sectionsOf } from '../build/binary.mjs';
import { DATA_SECTION } from '../build/snapshot.mjs';

const [linked, out] = process.argv.slice(2);
const sections = sectionsOf(readFileSync(linked)).map(({ id, content }) => {
  if (id === CoreSection.start) return [];
  return id === CoreSection.data ? section(CoreSection.custom, name(DATA_SECTION), content) : section(id, content);
});
writeFileSync(out, bytes(CORE_PREAMBLE, sections));
