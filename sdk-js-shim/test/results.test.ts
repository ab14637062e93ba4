// What a module returns: right results reach the host, and wrong ones are named.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { probe, type Start } from './support/component.ts';
import { frame, Host } from './support/host.ts';

const [behavior, perception, trigger] = [await probe('behavior'), await probe('perception'), await probe('trigger')];

const returning = (start: Start, result: string) => start({ code: `return ${result};` })();

function assertWrong(start: Start, cases: [result: string, message: RegExp][]): void {
  for (const [result, message] of cases)
    assert.throws(() => returning(start, result), { cause: 'output', message }, result);
}

test('every kind of Action takes the form that the WIT gives it', () => {
  const cases: [string, object][] = [
    [`{ type: 'move', ...input.state.you }`, { kind: 'move', x: 100.5, y: 200 }],
    [`{ type: 'move', x: 0, y: 0, stop_on_player: true }`, { kind: 'move', options: '{"stop_on_player":true}' }],
    [`{ type: 'task', name: '修理' }`, { kind: 'task', text: '修理' }],
    [`{ type: 'kill', seat: 4, thinking: 'alone' }`, { kind: 'kill', seat: 4, thinking: 'alone' }],
    [`{ type: 'vote', seat: 3 }`, { kind: 'vote', seat: 3 }],
    [`{ type: 'vote', seat: 'skip' }`, { kind: 'vote' }],
    [`{ type: 'speech', text: 'a🦞'.slice(0, 2) }`, { kind: 'speech', text: 'a\ufffd' }],
    [`{ type: 'think', text: 'hm' }`, { kind: 'think', text: 'hm' }],
    ...['stop', 'report', 'trigger_alarm', 'skip'].map((kind): [string, object] => [`{ type: '${kind}' }`, { kind }]),
  ];
  const { actions } = returning(behavior, `{ actions: [${cases.map(([action]) => action)}] }`);
  assert.deepEqual(
    actions,
    cases.map(([, encoded]) => Object.assign({ seat: 0, x: 0, y: 0 }, encoded)),
  );
});

test('a Behavior ends with its reason and result, or sleeps', () => {
  assert.deepEqual(returning(behavior, `{ status: 'running' }`), { actions: [] });
  assert.deepEqual(
    returning(behavior, `{ status: 'failed', reason: 'lost', result: ['🦞'[0], '\\\\ud83e'] }`).outcome,
    {
      status: 'failed',
      reason: 'lost',
      result: '["\ufffd","\\\\ud83e"]',
    },
  );
  assert.deepEqual(returning(behavior, `{ sleep: { until_ms: 10.2, events: ['kill'] } }`).sleep, {
    untilMs: 11,
    events: ['kill'],
  });
  assert.deepEqual(returning(behavior, '{ sleep: { until_ms: Infinity } }').sleep, {
    untilMs: 2 ** 31 - 1,
    events: [],
  });
});

test('a wrong decision names the field and what it held', () => {
  assertWrong(behavior, [
    ['undefined', /^decide\(\) returned a wrong result: it must be an object like \{ actions, .*, not undefined$/],
    [`[{ type: 'stop' }]`, /not an array/],
    ['(function* () {})()', /not a Generator/],
    ['Promise.resolve({})', /not a Promise/],
    [`{ action: { type: 'stop' } }`, /no field "action"/],
    [`{ actions: 'stop' }`, /actions must be an array, not "stop"/],
    [`{ actions: [{ type: 'stop' }, null] }`, /actions\[1\] must be an object/],
    [`{ actions: [{ type: 'fly' }] }`, /actions\[0\]\.type must be one of move, .*, not "fly"/],
    [`{ actions: [{ type: 'move', x: 1 }] }`, /actions\[0\]\.y must be a number, not undefined/],
    [`{ actions: [{ type: 'move', x: 1, y: 1, stop_on_player: 1 }] }`, /stop_on_player must be true or false/],
    [`{ actions: [{ type: 'kill', seat: 'Ann' }] }`, /\.seat must be a seat's number, not "Ann"/],
    [`{ actions: [{ type: 'kill', seat: -1 }] }`, /\.seat must be/],
    [`{ actions: [{ type: 'vote' }] }`, /\.seat must be a seat's number or 'skip'/],
    [`{ actions: [{ type: 'task' }] }`, /\.name must be a string/],
    [`{ actions: [{ type: 'stop', thinking: 5 }] }`, /\.thinking must be a string, not 5/],
    [`{ status: 'done' }`, /status must be 'running', 'completed' or 'failed', not "done"/],
    [`{ status: 'completed', result: 1n }`, /result cannot be written as JSON/],
    [`{ status: 'completed', result() {} }`, /result must be a JSON value, not a function/],
    ['{ sleep: 500 }', /sleep must be an object like \{ until_ms, events \}, not 500/],
    ['{ sleep: { ms: 500 } }', /no field "ms"/],
    ['{ sleep: { until_ms: NaN } }', /sleep\.until_ms must be/],
    ['{ sleep: { events: [1] } }', /sleep\.events\[0\] must be a string/],
  ]);
});

test('a Perception returns events, alone or with a sleep', () => {
  const events = `[{ type: 'visual.a', payload: { seat: 2 } }, { type: 'visual.b' }]`;
  const encoded = [
    { type: 'visual.a', payload: '{"seat":2}' },
    { type: 'visual.b', payload: '{}' },
  ];
  assert.deepEqual(returning(perception, events), { events: encoded });
  assert.deepEqual(returning(perception, `{ events: ${events}, sleep: {} }`), {
    events: encoded,
    sleep: { events: [] },
  });
  assertWrong(perception, [
    ['null', /^observe\(\) returned a wrong result: it must be an array of \{ type, payload \}, not null/],
    [`{ type: 'visual.a' }`, /must be an array of/],
    [`[{ type: 'visual.a', seat: 2 }]`, /events\[0\] must be .* no field "seat"/],
    [`[{ type: 'visual.a', payload: [] }]`, /events\[0\]\.payload must be a plain object, not an array/],
    [`[{ type: 'visual.a', payload: new Map([[1, 2]]) }]`, /not a Map/],
  ]);
});

test('a Trigger fires, stays quiet or sleeps', () => {
  assert.deepEqual(returning(trigger, '{ inputs: { seat: 2 } }'), { fire: '{"seat":2}' });
  assert.deepEqual(returning(trigger, 'null'), {});
  assert.deepEqual(returning(trigger, '{ sleep: { until_ms: 5 } }'), { sleep: { untilMs: 5, events: [] } });
  assertWrong(trigger, [
    ['true', /^evaluate\(\) returned a wrong result: it must be \{ inputs \} or null, not true/],
    ['undefined', /not undefined/],
    ['{}', /inputs must be/],
    ['{ seat: 2 }', /no field "seat"/],
    ['{ inputs: 2 }', /inputs must be a plain object, not 2/],
  ]);
});

test('a timer wakes a sleeping module of any kind, and fires before its handler', () => {
  const code = `
    this.timer ??= setTimeout(() => Promise.resolve().then(() => (this.hasRung = true)), 500);
    return { sleep: { events: [this.hasRung ? 'rung' : 'silent'] } };`;
  for (const start of [behavior, perception, trigger]) {
    const host = new Host();
    const call = start({ code }, host);
    assert.deepEqual(call().sleep, { untilMs: 1700, events: ['silent'] });
    host.nowMs = 1700;
    assert.deepEqual(call(frame({}, { 1: 1700 })).sleep, { events: ['rung'] });
  }
});

/** The warnings of two calls. */
function warningsOf(start: Start, code: string): string[] {
  const host = new Host();
  const call = start({ code }, host);
  call();
  call();
  return host.logged.map(([level, message]) => `${level}: ${message}`);
}

const storing = (value: string) => warningsOf(behavior, `api.store.set('m', ${value}); return {};`);

test('what JSON loses from a stored value is named once in the log, and is no fault', () => {
  for (const [value, warning] of Object.entries({
    'new Map([[1, 2]])': /^warn: the stored "m" is a Map, which JSON turns into \{\}; use \[...map\]/,
    '{ seen: [{ by: new Set() }, { by: new Set() }] }': /^warn: seen\[0\].by in the stored "m" is a Set/,
    '{ toJSON: () => [1 / 0] }': /\[0\] in .* is Infinity/,
    '[undefined]': /is undefined, which JSON turns into null/,
    '{ call() {} }': /call in .* is a function/,
    '{ tag: Symbol() }': /is a symbol/,
    'new Date()': /is a Date/,
    '/a/': /instance of RegExp/,
    'new (class Suspect {})()': /instance of Suspect/,
    'Uint8Array.of(1)': /Uint8Array/,
    "'🦞'[0]": /half of an emoji/,
    'Array(1001).fill(0)': /not wholly checked/,
  })) {
    const warnings = storing(value);
    assert.equal(warnings.length, 1, `${value}: ${warnings}`);
    assert.match(warnings[0], warning);
  }
});

test('a value that JSON carries whole gets no warning', () => {
  assert.deepEqual(storing(`[input.state, { absent: undefined, none: null }, Object.create(null), '🦞', 1.5]`), []);
  assert.deepEqual(storing('Array(500).fill(0)'), []);
});

test('what JSON loses from a result, a payload or the inputs of a reflex is named too', () => {
  const warnings = [
    ...warningsOf(behavior, `return { status: 'completed', result: new Set([1]) };`),
    ...warningsOf(perception, `return [{ type: 'visual.a', payload: { gap: NaN } }];`),
    ...warningsOf(trigger, 'return { inputs: { seats: new Set() } };'),
  ];
  assert.deepEqual(
    warnings.map((warning) => warning.split(',')[0]),
    [
      'warn: the result is a Set',
      'warn: gap in the payload of visual.a is NaN',
      "warn: seats in the reflex's inputs is a Set",
    ],
  );
});

test('warnings of loss end after twenty, and say so', () => {
  const warnings = warningsOf(behavior, `for (let key = 0; key < 50; key++) api.store.set('k' + key, NaN); return {};`);
  assert.equal(warnings.length, 20);
  assert.match(warnings[19], /Further losses are not reported/);
});
