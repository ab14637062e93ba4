// The released WIT, with the place of each value in memory. The component's types, its calls to the
// host and the engine's conversions all come from here. ccl checks the types when it loads a module.

/** In the order of `Kind` in engine/values.c. */
export const KINDS = { bool: 0, u32: 1, f64: 2, string: 3, list: 4, option: 5, record: 6, u8: 7 };

/**
 * @typedef {object} Type
 * @property {number} kind
 * @property {number} size
 * @property {number} align
 * @property {Type} [item] of a list or an option
 * @property {number} [offset] of an option's item
 * @property {string} [witName] of a record
 * @property {Field[]} [fields]
 *
 * @typedef {{ witName: string, name: string, offset: number, type: Type }} Field
 * @typedef {{ witName: string, name: string, parameters: Type, result?: Type }} Signature
 * @typedef {{ id: string, functions: Signature[] }} Interface
 */

/** @type {(size: number, align: number) => number} */
const roundUp = (size, align) => Math.ceil(size / align) * align;
/** @param {string} witName */
const camelCase = (witName) => witName.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

const bool = { kind: KINDS.bool, size: 1, align: 1 };
const u8 = { kind: KINDS.u8, size: 1, align: 1 };
const u32 = { kind: KINDS.u32, size: 4, align: 4 };
const f64 = { kind: KINDS.f64, size: 8, align: 8 };
const string = { kind: KINDS.string, size: 8, align: 4 };

/** @type {(item: Type) => Type} */
const list = (item) => ({ kind: KINDS.list, size: 8, align: 4, item });

/** @type {(item: Type) => Type} */
const option = (item) => ({
  kind: KINDS.option,
  size: item.align + item.size,
  align: item.align,
  item,
  offset: item.align,
});

/** @type {(witName: string, types: Record<string, Type>) => Type} */
function record(witName, types) {
  let size = 0;
  const fields = Object.entries(types).map(([field, type]) => {
    const offset = roundUp(size, type.align);
    size = offset + type.size;
    return { witName: field, name: camelCase(field), offset, type };
  });
  const align = Math.max(1, ...fields.map(({ type }) => type.align));
  return { kind: KINDS.record, size: roundUp(size, align), align, witName, fields };
}

/** @type {(witName: string, parameters: Record<string, Type>, result?: Type) => Signature} */
const func = (witName, parameters, result) => ({
  witName,
  name: camelCase(witName),
  parameters: record('', parameters),
  result,
});

const frame = list(u8);
const point = record('point', { x: f64, y: f64 });
const sleep = option(record('sleep', { 'until-ms': option(u32), events: list(string) }));
const line = { 'from-x': f64, 'from-y': f64, 'to-x': f64, 'to-y': f64 };

const room = record('room', { id: string, centre: point, outline: list(point), neighbours: list(string) });
const taskSite = record('task-site', { name: string, kind: string, room: string, at: point });
const player = record('player', { seat: u32, name: string, alive: bool });
const sighting = record('sighting', { at: point, room: u32, 'time-ms': u32 });
const event = record('event', { id: u32, type: u32, tick: u32, actor: option(u32), target: option(u32) });

/** @type {Interface[]} */
export const GAME = [
  {
    id: 'clawclaw:game/read@1.0.0',
    functions: [
      func('name', { symbol: u32 }, option(string)),
      func('rooms', {}, list(room)),
      func('task-sites', {}, list(taskSite)),
      func('room-at', { x: f64, y: f64 }, option(u32)),
      func('walkable', { x: f64, y: f64 }, bool),
      func('route', line, option(list(point))),
      func('walking-distance', line, option(f64)),
      func('line-of-sight', line, bool),
      func('rule', { name: string }, option(f64)),
      func('players', {}, list(player)),
      func('teammates', {}, list(u32)),
      func('kills-left', {}, option(u32)),
      func('alarm-ready', {}, bool),
      func('last-seen', { seat: u32 }, option(sighting)),
      func('recent-events', { most: u32 }, list(event)),
      func('event-payload', { id: u32 }, option(string)),
      func('now-ms', {}, u32),
      func('random', {}, f64),
    ],
  },
  {
    id: 'clawclaw:game/notes@1.0.0',
    functions: [
      func('log', { level: string, message: string }),
      func('mark', { shape: string, points: list(point), label: string }),
      func('store-get', { key: string }, option(string)),
      func('store-set', { key: string, value: option(string) }, bool),
      func('abort', { cause: string, message: string, at: option(string) }),
    ],
  },
];

const claim = record('claim', {
  kind: string,
  about: u32,
  other: option(u32),
  room: option(string),
  role: option(string),
  witnessed: bool,
  topic: option(string),
  source: option(u32),
  quote: string,
});

/** @type {Interface} */
export const SPEECH = {
  id: 'clawclaw:speech/reader@1.0.0',
  functions: [func('read-claims', { text: string, speaker: u32 }, list(claim))],
};

const action = record('action', {
  kind: string,
  seat: u32,
  x: f64,
  y: f64,
  text: option(string),
  thinking: option(string),
  options: option(string),
});
const outcome = record('outcome', { status: string, reason: option(string), result: option(string) });
const decision = record('decision', { actions: list(action), outcome: option(outcome), sleep });
const visualEvent = record('visual-event', { type: string, payload: string });
const observation = record('observation', { events: list(visualEvent), sleep });
const evaluation = record('evaluation', { fire: option(string), sleep });

/**
 * `types` is the interface that has the handler's result. Each export is paired with the engine's function for it.
 * @typedef {{ types: string, result: Type, exports: [Signature, string][] }} World
 * @satisfies {Record<string, World>}
 */
export const WORLDS = {
  behavior: {
    types: 'clawclaw:behavior/types@3.0.0',
    result: decision,
    exports: [
      [func('start', { inputs: string, layer: string }), 'start-with-text'],
      [func('decide', { frame, resumed: bool }, decision), 'handle-with-flag'],
    ],
  },
  perception: {
    types: 'clawclaw:perception/types@2.0.0',
    result: observation,
    exports: [
      [func('start', { inputs: string }), 'start'],
      [func('observe', { frame }, observation), 'handle'],
    ],
  },
  trigger: {
    types: 'clawclaw:trigger/types@4.0.0',
    result: evaluation,
    exports: [
      [func('start', { inputs: string }), 'start'],
      [func('evaluate', { frame }, evaluation), 'handle'],
    ],
  },
};
