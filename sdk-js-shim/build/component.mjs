import { assemble } from './assemble.mjs';
import { bundle } from './bundle.mjs';
import { FIRST_SLOT } from './host-calls.mjs';
import { loadEngine, snapshotModule } from './snapshot.mjs';
import { GAME, SPEECH, WORLDS } from './wit.mjs';

/** @typedef {keyof typeof WORLDS} Kind */

/**
 * Makes a project's component, without its manifest. The same code always gives the same bytes.
 * @param {{ project: string, kind: Kind, engine?: Uint8Array }} options `engine` is as for `assemble`
 */
export async function buildComponent({ project, kind, engine }) {
  const { source, readsSpeech, warnings } = await bundle(project, kind);
  const world = WORLDS[kind];
  const interfaces = readsSpeech ? [...GAME, SPEECH] : GAME;
  const imports = interfaces
    .flatMap(({ functions }) => functions)
    .map((signature, index) => ({ ...signature, slot: FIRST_SLOT + index }));
  const snapshot = snapshotModule(loadEngine(), source, { imports, result: world.result });
  return { component: assemble({ world, interfaces, snapshot, engine }), warnings };
}
