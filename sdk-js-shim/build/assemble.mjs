// Writes the component: a snapshot of the engine's memory, an import of the engine's code, and the wiring.

import {
  atLeast,
  bytes,
  COMPONENT_PREAMBLE,
  coreFunctionType,
  CoreKind,
  CoreType,
  name,
  section,
  signed,
  unsigned,
  vector,
} from './binary.mjs';
import { flatten, hostCallsModule, TABLE_TYPE } from './host-calls.mjs';
import { MIN_PAGES } from './snapshot.mjs';
import { KINDS } from './wit.mjs';

/**
 * @typedef {import('./binary.mjs').Bytes} Bytes
 * @typedef {import('./wit.mjs').Type} Type
 * @typedef {import('./wit.mjs').Signature} Signature
 */

const ENGINE_INTERFACE = 'clawclaw:javascript/engine@1.0.0';
const TABLE_EXPORT = '__indirect_function_table';

const Section = { coreModule: 1, coreInstance: 2, alias: 6, type: 7, canon: 8, import: 10, export: 11 };
const Sort = { coreModule: [0, 0x11], function: 1, type: 3, instance: 5 };
const Form = { function: 0x40, instance: 0x42, coreModule: 0x50, option: 0x6b, list: 0x70, record: 0x72 };
/** What an instance's type, and a core module's, is made of. */
const Declare = { coreType: 0, type: 1, export: 4 };
const CoreDeclare = { import: 0, type: 1, export: 3 };
const CORE_INSTANCE_SORT = 0x12;
const PRIMITIVES = { [KINDS.bool]: 0x7f, [KINDS.u8]: 0x7d, [KINDS.u32]: 0x79, [KINDS.f64]: 0x75, [KINDS.string]: 0x73 };

/** @param {string} text */
const externName = (text) => [0, name(text)];

/** The types of the component, or of one interface. */
class Types {
  count = 0;
  /** @type {Map<Type, number>} */
  known = new Map();

  /** @param {(definition: Bytes) => void} write */
  constructor(write) {
    this.write = write;
  }

  /** @param {Bytes} definition */
  define(definition) {
    this.write(definition);
    return this.count++;
  }

  /** @type {(type: Type) => Bytes} */
  value(type) {
    if (type.kind in PRIMITIVES) return PRIMITIVES[type.kind];
    const index = this.known.get(type) ?? this.compound(type);
    this.known.set(type, index);
    return signed(index);
  }

  /** @type {(type: Type) => number} */
  compound(type) {
    if (type.item === undefined) return this.define([Form.record, this.fields(type)]);
    return this.define([type.kind === KINDS.list ? Form.list : Form.option, this.value(type.item)]);
  }

  /** @type {(record: Type) => Bytes} */
  fields({ fields = [] }) {
    return vector(fields.map(({ witName, type }) => [name(witName), this.value(type)]));
  }

  /** @param {Signature} signature */
  function({ parameters, result }) {
    return this.define([Form.function, this.fields(parameters), result ? [0, this.value(result)] : [1, 0]]);
  }
}

/** An interface exports each record that it uses. */
class InterfaceTypes extends Types {
  /** @type {Bytes[]} */
  declarations = [];

  constructor() {
    super((definition) => this.declarations.push([Declare.type, definition]));
  }

  /** @type {(witName: string, description: Bytes) => void} */
  export(witName, description) {
    this.declarations.push([Declare.export, externName(witName), description]);
  }

  /** @override @type {(type: Type) => number} */
  compound(type) {
    const index = super.compound(type);
    if (type.witName === undefined) return index;
    this.export(type.witName, [Sort.type, 0, unsigned(index)]);
    return this.count++;
  }
}

/** Each method adds one item, and gives its index among those of its sort. */
class Component {
  /** @type {Bytes[]} */
  sections = [];
  counts = { instance: 0, function: 0, coreModule: 0, coreInstance: 0 };
  /** By `CoreKind`. */
  coreCounts = [0, 0, 0];
  types = new Types((definition) => this.add(Section.type, definition));

  /** @type {(id: number, ...item: Bytes[]) => void} */
  add(id, ...item) {
    this.sections.push(section(id, vector([item])));
  }

  /** @type {(id: string, declarations: Bytes[]) => number} */
  importInstance(id, declarations) {
    const type = this.types.define([Form.instance, vector(declarations)]);
    this.add(Section.import, externName(id), Sort.instance, unsigned(type));
    return this.counts.instance++;
  }

  /** @type {(sort: Bytes, instance: number, witName: string) => void} */
  alias(sort, instance, witName) {
    this.add(Section.alias, sort, 0, unsigned(instance), name(witName));
  }

  /** @type {(kind: number, instance: number, exported: string) => number} */
  coreExport(kind, instance, exported) {
    this.add(Section.alias, 0, kind, 1, unsigned(instance), name(exported));
    return this.coreCounts[kind]++;
  }

  /** @param {Uint8Array} module */
  coreModule(module) {
    this.sections.push(section(Section.coreModule, module));
    return this.counts.coreModule++;
  }

  /** @type {(module: number, imports: Record<string, number>) => number} */
  instantiate(module, imports) {
    const given = Object.entries(imports).map(([key, instance]) => [name(key), CORE_INSTANCE_SORT, unsigned(instance)]);
    this.add(Section.coreInstance, 0, unsigned(module), vector(given));
    return this.counts.coreInstance++;
  }

  /** @type {(kind: number, items: [string, number][]) => number} */
  gather(kind, items) {
    this.add(Section.coreInstance, 1, vector(items.map(([key, index]) => [name(key), kind, unsigned(index)])));
    return this.counts.coreInstance++;
  }
}

/** @type {(component: Component, world: import('./wit.mjs').World) => number} */
function importEngine(component, world) {
  const { i32 } = CoreType;
  const functions = [
    { exported: 'realloc', type: coreFunctionType([i32, i32, i32, i32], [i32]) },
    ...world.exports.map(([{ parameters, result }, exported]) => {
      const types = flatten(parameters).map(({ type }) => type);
      return { exported, type: coreFunctionType(types, result ? [i32] : []) };
    }),
  ];
  const moduleType = [
    [CoreDeclare.import, name('env'), name('memory'), CoreKind.memory, atLeast(MIN_PAGES)],
    [CoreDeclare.export, name(TABLE_EXPORT), CoreKind.table, TABLE_TYPE],
    ...functions.flatMap(({ exported, type }, index) => [
      [CoreDeclare.type, type],
      [CoreDeclare.export, name(exported), CoreKind.function, index],
    ]),
  ];
  const instance = component.importInstance(ENGINE_INTERFACE, [
    [Declare.coreType, Form.coreModule, vector(moduleType)],
    [Declare.export, externName('code'), Sort.coreModule, 0],
  ]);
  component.alias(Sort.coreModule, instance, 'code');
  return component.counts.coreModule++;
}

/** @type {(component: Component, from: import('./wit.mjs').Interface) => number[]} */
function importFunctions(component, { id, functions }) {
  const types = new InterfaceTypes();
  for (const signature of functions) types.export(signature.witName, [Sort.function, unsigned(types.function(signature))]);
  const instance = component.importInstance(id, types.declarations);
  return functions.map(({ witName }) => {
    component.alias(Sort.function, instance, witName);
    return component.counts.function++;
  });
}

/** @type {(component: Component, world: import('./wit.mjs').World) => void} */
function importResultType(component, { types: id, result }) {
  const types = new InterfaceTypes();
  types.value(result);
  component.alias(Sort.type, component.importInstance(id, types.declarations), result.witName ?? '');
  component.types.known.set(result, component.types.count++);
}

/**
 * @param {object} parts
 * @param {import('./wit.mjs').World} parts.world
 * @param {import('./wit.mjs').Interface[]} parts.interfaces
 * @param {Uint8Array} parts.snapshot
 * @param {Uint8Array} [parts.engine] its code, for a host other than ccl, which cannot supply it
 */
export function assemble({ world, interfaces, snapshot, engine: engineCode }) {
  const component = new Component();
  const imported = interfaces.flatMap((from) => importFunctions(component, from));
  importResultType(component, world);
  const engineModule = engineCode ? component.coreModule(engineCode) : importEngine(component, world);

  const env = component.instantiate(component.coreModule(snapshot), {});
  const engine = component.instantiate(engineModule, { env });
  const memory = component.coreExport(CoreKind.memory, env, 'memory');
  const realloc = component.coreExport(CoreKind.function, engine, 'realloc');
  const options = vector([
    [3, memory],
    [4, realloc],
  ]);

  /** @type {[string, number][]} */
  const lowered = imported.map((hostFunction, index) => {
    component.add(Section.canon, 1, 0, unsigned(hostFunction), options);
    return [`${index}`, component.coreCounts[CoreKind.function]++];
  });
  const table = component.coreExport(CoreKind.table, engine, TABLE_EXPORT);
  component.instantiate(component.coreModule(hostCallsModule(interfaces.flatMap(({ functions }) => functions))), {
    env,
    engine: component.gather(CoreKind.table, [['table', table]]),
    host: component.gather(CoreKind.function, lowered),
  });

  for (const [signature, exported] of world.exports) {
    const type = component.types.function(signature);
    const core = component.coreExport(CoreKind.function, engine, exported);
    component.add(Section.canon, 0, 0, unsigned(core), options, unsigned(type));
    component.add(Section.export, externName(signature.witName), Sort.function, unsigned(component.counts.function), 0);
    // Lifting takes an index, and so does exporting.
    component.counts.function += 2;
  }
  return bytes(COMPONENT_PREAMBLE, component.sections);
}
