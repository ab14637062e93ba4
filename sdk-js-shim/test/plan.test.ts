// The rules of an async `run`, in a Scene.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import * as sdk from 'ccl-sdk/behavior-plugin';
import { Scene } from 'ccl-sdk/testing';

const move = (x: number, y: number) => ({ type: 'move', x, y });
const reasonOf = (failure: sdk.StepFailure) => failure.reason;

/** Gives a scene, and a function that takes the plan through the scene's next frame. */
function playing(run: (bot: sdk.Bot) => unknown) {
  const [scene, behavior] = [new Scene(), { inputs: {}, run }];
  return { scene, next: () => scene.run(behavior) };
}

test('a loop that awaits a type gets every event of a frame, in order, and only once', async () => {
  const heard: unknown[] = [];
  const { scene, next } = playing(async (bot) => {
    for (;;) heard.push((await bot.event('meeting_speech')).payload.text);
  });
  for (const text of ['a', 'b']) scene.event('meeting_speech', { text }).event('noise');
  assert.deepEqual((await next()).sleep, { events: ['meeting_speech'] });
  await next();
  assert.deepEqual(heard, ['a', 'b']);
});

test('act sends its Actions and waits one frame, whose events can still be awaited', async () => {
  const { scene, next } = playing(async (bot) => {
    await bot.act({ type: 'speech', text: 'Hello.' }, { type: 'think', text: 'hm' });
    return (await bot.event('vote_phase_start')).type;
  });
  const { actions, sleep } = await next();
  assert.deepEqual([actions?.map((action) => action.type), sleep], [['speech', 'think'], undefined]);
  scene.event('vote_phase_start');
  assert.equal((await next()).result, 'vote_phase_start');
});

test('a new step, or a move, replaces the step that is running, and a speech does not', async () => {
  const { next } = playing(async (bot) => {
    const first = bot.do(sdk.walkToRoom('east')).catch(reasonOf);
    const second = bot.do(sdk.walkToRoom('middle')).catch(reasonOf);
    await bot.act({ type: 'speech', text: 'Off I go.' });
    void bot.act({ type: 'stop' });
    return Promise.all([first, second]);
  });
  assert.deepEqual((await next()).actions, [{ type: 'speech', text: 'Off I go.' }, move(600, 200)]);
  assert.deepEqual(await next(), { status: 'completed', result: ['replaced', 'replaced'], actions: [{ type: 'stop' }] });
});

test("a step does not take another's refusal for its own", async () => {
  const { scene, next } = playing(async (bot) => {
    await bot.do(sdk.walkTo({ x: -5, y: 0 })).catch(() => bot.do(sdk.walkToRoom('east')));
  });
  await next();
  scene.event('action_refused', { action: 'move', reason: 'off_map' });
  assert.deepEqual([(await next()).actions, (await next()).actions], [[], [move(1000, 200)]]);
});

test('the next step starts at once, unless the last one ended with an Action', async () => {
  for (const isMoving of [false, true]) {
    const { scene, next } = playing(async (bot) => {
      await bot.do(sdk.walkToRoom('west'));
      await bot.do(sdk.walkToRoom('east'));
    });
    scene.state.you.currently_moving = isMoving;
    assert.deepEqual((await next()).actions, [isMoving ? { type: 'stop' } : move(1000, 200)]);
  }
});

test('a loop of steps that end at once, or of sleeps of no time, lets the frame end', async () => {
  for (const turn of [(bot: sdk.Bot) => bot.do(sdk.wait(0)), (bot: sdk.Bot) => bot.sleep(0)]) {
    let turns = 0;
    const { scene, next } = playing(async (bot) => {
      for (; ; turns++) await turn(bot);
    });
    await next();
    const before = turns;
    scene.passSecs(0.1);
    await next();
    assert.ok(turns > before && turns <= 16, `${turns}`);
  }
});

test('a walk is sent again when control comes back', async () => {
  const { scene, next } = playing((bot) => bot.do(sdk.walkToRoom('east')));
  await next();
  scene.state.you.currently_moving = true;
  assert.deepEqual((await next()).actions, []);
  scene.resume();
  assert.deepEqual((await next()).actions, [move(1000, 200)]);
});

test('in a meeting a walk waits for the end, while the rest of the plan goes on', async () => {
  const { scene, next } = playing(async (bot) => {
    void bot.event('speech_your_turn').then(() => bot.act({ type: 'skip' }));
    await bot.do(sdk.walkToRoom('east'));
  });
  await next();
  scene.passSecs(1).state.phase = 'meeting';
  assert.deepEqual(await next(), { actions: [], sleep: { events: ['speech_your_turn'] } });
  scene.event('speech_your_turn');
  assert.deepEqual((await next()).actions, [{ type: 'skip' }]);
  scene.state.phase = 'wandering';
  assert.deepEqual((await next()).actions, [move(1000, 200)]);
});

test("a throw reaches the test, and a StepFailure of the author's ends the Behavior as failed", async () => {
  await assert.rejects(playing((bot) => bot.sleep('2' as never)).next, /bot.sleep needs a number/);
  const { next } = playing(() => Promise.reject(new sdk.StepFailure('gave_up', { tries: 3 })));
  assert.deepEqual(await next(), { status: 'failed', reason: 'gave_up', result: { tries: 3 }, actions: [] });
});
