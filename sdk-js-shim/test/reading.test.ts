// What a module reads: the frame, the API and the globals.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { probe } from './support/component.ts';
import { frame, Host } from './support/host.ts';

const start = await probe('behavior');

/** Each call gives the expression's value inside the module. */
function reader(expression: string, host = new Host()) {
  const call = start({ code: `return { status: 'completed', result: (${expression}) };` }, host);
  return (bytes?: Uint8Array, resumed?: boolean) => JSON.parse(call(bytes, resumed).outcome.result);
}

const BUSY = frame({
  players: [[2, 10, 20, 'hallway']],
  bodies: [[3, 30, 40, 'galley']],
  tasks: [
    ['Scrub', 1, 2, 'galley', 1],
    ['修理', 3, 4, 'bridge', 0],
  ],
  events: [
    [7, 'kill', 11, 2, 3],
    [8, 'visual.tailing', 12, -1, -1],
  ],
});
const PLAYERS = [
  { seat: 1, name: 'Ann', is_alive: true },
  { seat: 2, name: '小虾', is_alive: true },
  { seat: 3, name: 'Cy', is_alive: false },
];

test('a busy frame reads as the published state', () => {
  assert.deepEqual(reader('input.state')(BUSY), {
    tick: 12,
    time_ms: 1200,
    phase: 'wandering',
    you: {
      ...PLAYERS[0],
      role: 'shrimp_generic',
      faction: 'lobster',
      x: 100.5,
      y: 200,
      room: 'galley',
      currently_moving: false,
      doing_task: false,
      remaining_secs: null,
      kill_cooldown_secs: null,
    },
    visible_players: [{ seat: 2, name: '小虾', x: 10, y: 20, room: 'hallway' }],
    nearby_corpses: [{ seat: 3, name: 'Cy', x: 30, y: 40, room: 'galley' }],
    your_tasks: [
      { name: 'Scrub', x: 1, y: 2, room: 'galley', status: 'completed' },
      { name: '修理', x: 3, y: 4, room: 'bridge', status: 'pending' },
    ],
    emergency: null,
    task_progress: { completed: 2, goal: 30 },
    all_players: PLAYERS,
    meeting: null,
  });
});

test('an emergency, a meeting and a cooldown of zero are present, not absent', () => {
  const header = {
    10: 1,
    12: 1.5,
    13: 0,
    16: 'Leak',
    17: 9,
    18: 7,
    19: 8,
    20: 'bridge',
    21: 'speech',
    22: 2,
    23: 44,
    28: 5,
  };
  const { state, events_left_out } = reader('input')(frame({}, header));
  assert.deepEqual(state.emergency, { task_name: 'Leak', remaining_secs: 9, x: 7, y: 8, room: 'bridge' });
  assert.deepEqual(state.meeting, {
    sub_phase: 'speech',
    current_speaker: '小虾',
    current_speaker_seat: 2,
    remaining_secs: 44,
    alive_players: PLAYERS.slice(0, 2),
  });
  assert.deepEqual(
    [state.you.currently_moving, state.you.remaining_secs, state.you.kill_cooldown_secs, events_left_out],
    [true, 1.5, 0, 5],
  );
});

test('a payload is fetched once, and only when it is read', () => {
  const host = new Host();
  host.payloads.set(7, { killer: '小虾' });
  const read = reader(
    `[input.visual_events.map((event) => [event.type, event.actor]), input.events[0].payload, input.events[0]]`,
    host,
  );
  const kill = { id: 7, type: 'kill', tick: 11, actor: 2, target: 3, payload: { killer: '小虾' } };
  assert.deepEqual(read(BUSY), [[['visual.tailing', null]], kill.payload, kill]);
  assert.equal(host.payloadsFetched, 1);
  assert.deepEqual(reader(`input.eventsOfType('kill')`, host)(BUSY), [kill]);
});

test('eventsOfType finds a type that is new to the module, and takes no other number for it', () => {
  const read = reader(`['noise', 'vote_cast', 'absent'].map((type) => input.eventsOfType(type).map((event) => event.id))`);
  const everyNumberIsASymbol = ['noise', 'vote_cast', 'noise', 'noise', 'noise'];
  assert.deepEqual(read(frame()), [[], [], []]);
  assert.deepEqual(read(frame({ events: [[1, 'noise', 0, -1, -1]] })), [[1], [], []]);
  const [noises, votes] = read(frame({ events: [everyNumberIsASymbol, [99, 'noise', 0, -1, -1]] }));
  assert.deepEqual([noises, votes.length], [[99], 1]);
});

test('a payload that the host has forgotten is an error, not an empty object', () => {
  assert.throws(() => reader('input.events[0].payload')(BUSY), {
    cause: 'exception',
    message: /kill event is too old/,
  });
});

test('a frame that is kept still shows its own moment', () => {
  const read = reader(
    '(this.frames ??= []).push(input) > 1 && this.frames.map((kept) => [kept.state.you.x, kept.resumed, kept.layer])',
  );
  read(frame({}, { 7: 1 }), true);
  assert.deepEqual(read(frame({}, { 7: 2 })), [
    [1, true, 'short'],
    [2, false, 'short'],
  ]);
});

test('each question of the read API reaches the host, and comes back in the form of the types', () => {
  const answers: [string, unknown][] = [
    [
      '(api.rooms().pop(), api.rooms())',
      [{ id: 'galley', x: 1, y: 2, outline: [{ x: 0, y: 0 }], neighbours: ['bridge'] }],
    ],
    ['api.taskSites()', [{ name: 'Scrub', kind: 'task', room: 'galley', x: 3, y: 4 }]],
    [
      '[api.roomAt(input.state.you), api.roomAt({ x: -1, y: 0 }), api.walkable({ x: -1, y: 0 })]',
      ['galley', null, false],
    ],
    [
      'api.route({ x: 1, y: 2 }, { x: 3, y: 4 })',
      [
        { x: 1, y: 4 },
        { x: 3, y: 4 },
      ],
    ],
    [
      '[api.walkingDistance({ x: 1, y: 2 }, { x: 4, y: 6 }), api.lineOfSight({ x: 1, y: 2 }, { x: 1, y: 6 })]',
      [7, true],
    ],
    [
      `[api.rule('speed'), api.rule('constructor_'), api.teammates(), api.killsLeft(), api.alarmReady()]`,
      [120, null, [2], null, true],
    ],
    ['[api.lastSeen(2), api.lastSeen(3)]', [{ x: 5, y: 6, room: 'bridge', time_ms: 700 }, null]],
    ['api.recentEvents(Infinity).map((event) => [event.type, event.actor, event.target])', [['kill', 2, null]]],
    [
      `[api.store.set('k', { a: [1] }), api.store.get('k'), (api.store.delete('k'), typeof api.store.get('k'))]`,
      [true, { a: [1] }, 'undefined'],
    ],
  ];
  for (const [expression, answer] of answers) assert.deepEqual(reader(expression)(), answer, expression);
});

test('a module whose code does not name readClaims has no reader, and is told why', () => {
  assert.throws(() => reader(`api.readClaims('3 lied', 2)`)(), { message: /only for code that names it/ });
});

test('a mark takes anything that has x and y', () => {
  const host = new Host();
  reader(`api.mark('point', [input.state.you]) ?? null`, host)();
  assert.deepEqual(host.marks, [['point', [{ x: 100.5, y: 200 }], '']]);
});

test('a wrong argument is a TypeError that names the method, never a trap', () => {
  const calls = [
    'walkable(1, 2)',
    'roomAt()',
    `route({ x: 1, y: 2 }, { x: '1', y: 2 })`,
    'rule(5)',
    'lastSeen(-1)',
    'lastSeen(1.5)',
  ];
  calls.push('recentEvents()', `mark('line', [null])`, `mark('line', 5)`, 'store.get(1)', `store.set('k', undefined)`);
  for (const call of calls) {
    const message = new RegExp(`^TypeError: api.${call.split('(')[0]} needs`);
    assert.throws(() => reader(`api.${call}`)(), { cause: 'exception', message }, call);
  }
});

test('Date, performance and Math.random are the clock and the seed of the game', () => {
  const clocks =
    'Date.now(), +new Date(), +new (class extends Date {})(), +new (new Date(0).constructor)(), performance.now()';
  assert.deepEqual(reader(`[${clocks}]`)(), Array(5).fill(1200));
  assert.deepEqual(reader('[+new Date(5), new Date() instanceof Date, Date()]')(), [
    5,
    true,
    'Thu Jan 01 1970 00:00:01 GMT+0000',
  ]);
  assert.deepEqual(reader('[Math.random(), api.random(), ...[0].map(Math.random)]')(), [0.25, 0.5, 0.75]);
});

test('console shows any value on one line, at its level', () => {
  const host = new Host();
  const code = `
    const loop = {}; loop.self = loop;
    console.log('seat %d is %s', 2, 'near', { at: [NaN, undefined, 'x'] }, new Map([[1, new Set([2n])]]));
    console.warn(input.state.task_progress, '🦞'.slice(0, 1));
    console.error(loop, new RangeError('far'));
    console.assert(true, 'unseen');
    console.debug(Array(1e5).fill(0));
    return {};`;
  start({ code }, host)();
  assert.deepEqual(host.logged, [
    ['info', 'seat 2 is near {at: [NaN, undefined, "x"]} Map {1 => Set {2}}'],
    ['warn', '{completed: 2, goal: 30} \ufffd'],
    ['error', '{self: {self: {self: {self: {self: …}}}}} RangeError: far'],
    ['debug', `[${'0, '.repeat(2000)}…]`],
  ]);
});
