// Promises, timers and `run` inside a built module. plan.test.ts has the rules of `run`, under Node.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { LANGUAGE } from './cases/src/language.ts';
import { buildAndLoad } from './support/component.ts';
import { frame, Host, type Rows } from './support/host.ts';
import { SDK } from './support/project.ts';

const FOLDER = join(SDK, 'test/cases');
const LINES = readFileSync(join(FOLDER, 'src/index.ts'), 'utf8').split('\n');
const start = await buildAndLoad(FOLDER, 'behavior');

/** Starts a case. Each call gives it a frame at a game time, with the player at `x`. */
function play(name: string, host = new Host()) {
  host.nowMs = 0;
  const call = start({ name }, host);
  return (nowMs = 0, x = 100, events: Rows['events'] = []) => {
    host.nowMs = nowMs;
    return call(frame({ events }, { 1: nowMs, 7: x }));
  };
}

const resultOf = (decision: { outcome: { result: string } }) => JSON.parse(decision.outcome.result);
const placeOf = (name: string) => `src/index.ts:${LINES.findIndex((line) => line.endsWith(`line of ${name}`)) + 1}:`;
const kill = (killer: number) => [killer, 'kill', 1, killer, 9];

for (const [name, inNode] of Object.entries(LANGUAGE)) {
  test(name, async () => assert.deepEqual(resultOf(play(name)()), JSON.parse(JSON.stringify(await inNode()))));
}

test('a plan sleeps through each wait, and completes with what it returns', () => {
  const at = play('errand');
  const walking = at(0);
  assert.deepEqual([walking.actions[0].x, walking.sleep.events], [900, ['activity_ended', 'action_refused']]);
  assert.deepEqual(at(7000, 900), { actions: [], sleep: { untilMs: 9000, events: [] } });
  assert.deepEqual(at(9000, 900, [kill(2)]), { actions: [], sleep: { events: ['kill'] } }, 'that kill was in the sleep');
  assert.deepEqual(resultOf(at(9500, 901, [kill(3), kill(4)])), { killer: 3, x: 901 });
});

test('a race wakes for any of its entries, and the next step replaces the loser', () => {
  const host = new Host();
  host.payloads.set(3, {});
  const at = play('race', host);
  assert.deepEqual(at(0).sleep, { untilMs: 3000, events: ['activity_ended', 'action_refused', 'kill', 'noise'] });
  assert.equal(at(100, 100, [kill(3)]).actions[0].x, 900);
  assert.equal(resultOf(at(9000, 900)).actor, 3);
  assert.deepEqual(host.logged, []);
});

test('timers fire in order on game time, and an interval does not make up for missed turns', () => {
  const at = play('timers');
  const wakes = [0, 300, 500, 4000].map((nowMs) => at(nowMs).sleep.untilMs);
  assert.deepEqual(wakes, [210, 500, 750, 4250]);
  const seen = ['early', 'interval 300', 'late', 'interval 500', 'interval 4000', 'interval 5000'];
  assert.deepEqual(resultOf(at(5000)), seen);
});

test('a failed step throws its reason, which ends the Behavior as failed if nothing catches it', () => {
  assert.deepEqual(resultOf(play('caught')()), [true, 'unknown_room', 'unknown_room']);
  for (const [name, outcome] of Object.entries({ uncaught: { status: 'failed', reason: 'unknown_room' }, forgotten: undefined })) {
    const host = new Host();
    assert.deepEqual(play(name, host)().outcome, outcome);
    const [[level, message]] = host.logged;
    assert.ok(level === 'warn' && message.includes(`unknown_room (${placeOf(name)}`), message);
  }
});

test('any other rejection is a fault, with its source line', () => {
  for (const [name, message] of Object.entries({
    throws: /^RangeError: too far/,
    rejects: /^threw plain words/,
    unhandled: /^SyntaxError/,
    callback: /^TypeError: api.walkable/,
    misuse: /^TypeError: bot.do needs a step/,
  })) {
    const at = play(name);
    assert.throws(() => [at(0), at(100)], { cause: 'exception', message, at: new RegExp(`^${placeOf(name)}`) }, name);
  }
});

test('an async function that the build never saw is a fault, and not a wait without end', () => {
  assert.throws(play('evaluated'), { cause: 'exception', message: /from eval or new Function/ });
});

test('a cloned state is its plain data', () => {
  assert.equal(resultOf(play('clonedState')(0, 123)), 123);
});
