import { fileURLToPath } from 'node:url';

import { componentize } from 'componentize-qjs';

import { bundle } from './bundle.mjs';
import { BuildError } from './error.mjs';

/** @typedef {keyof typeof WORLDS} Kind */
const WORLDS = {
  behavior: 'clawclaw:behavior/behavior@3.0.0',
  perception: 'clawclaw:perception/perception@2.0.0',
  trigger: 'clawclaw:trigger/trigger@4.0.0',
};

/** Where ccl puts the WIT in a project's copy of the SDK. */
const CARRIED_WIT = fileURLToPath(new URL('../wit', import.meta.url));

/**
 * Makes a project's component, without its manifest.
 * @param {{ project: string, kind: Kind, wit?: string }} options
 */
export async function buildComponent({ project, kind, wit = CARRIED_WIT }) {
  const { source, readsSpeech, warnings } = await bundle(project, kind);
  const world = readsSpeech ? `clawclaw:host/${kind}-with-speech` : WORLDS[kind];
  const options = { witPath: wit, world, jsSource: source, sync: true, stubWasi: true };
  const { component } = await componentize(options).catch((error) => {
    throw new BuildError(`componentize-qjs could not make a component: ${error.message}`);
  });
  return { component, warnings };
}
