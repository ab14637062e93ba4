// Runs real components under Node, through jco.

import { readFileSync } from 'node:fs';

import { transpileBytes } from '@bytecodealliance/jco-transpile';

import { buildComponent, type Kind } from '../../build/component.mjs';
import { ENGINE_FILE } from '../../build/snapshot.mjs';
import { frame, Host } from './host.ts';
import { project } from './project.ts';

const { WebAssembly } = globalThis as unknown as { WebAssembly: { Module: new (bytes: Uint8Array) => object } };
const HANDLERS = { behavior: 'decide', perception: 'observe', trigger: 'evaluate' };

/** Calls the module once. What it returns has been through JSON, which drops the absent options. */
export type Call = (bytes?: Uint8Array, resumed?: boolean) => any;
export type Start = (inputs?: object, host?: Host) => Call;

async function load(component: Uint8Array, kind: Kind): Promise<Start> {
  const { files } = await transpileBytes(component, {
    name: 'module',
    instantiation: 'sync',
    emitTypescriptDeclarations: false,
  });
  const { instantiate } = await import(
    `data:text/javascript;base64,${Buffer.from(files['module.js']).toString('base64')}`
  );
  const compiled: Record<string, object> = {};
  return (inputs = {}, host = new Host()) => {
    const exports = instantiate(
      (name: string) => (compiled[name] ??= new WebAssembly.Module(files[name])),
      host.imports,
    );
    exports.start(JSON.stringify(inputs), 'short');
    return (bytes = frame(), resumed = false) => JSON.parse(JSON.stringify(exports[HANDLERS[kind]](bytes, resumed)));
  };
}

export async function buildAndLoad(folder: string, kind: Kind): Promise<Start> {
  const { component } = await buildComponent({ project: folder, kind, engine: readFileSync(ENGINE_FILE) });
  return load(component, kind);
}

/** A module whose handler's body is its `code` input, so that many cases share one build. */
export function probe(kind: Kind): Promise<Start> {
  const source = `export default class {
    constructor({ code }) { this.${HANDLERS[kind]} = new Function('input', 'api', code); }
  }`;
  return buildAndLoad(project({ 'src/index.js': source }), kind);
}
