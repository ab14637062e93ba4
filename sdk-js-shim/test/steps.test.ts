import assert from 'node:assert/strict';
import { test } from 'node:test';

import * as sdk from 'ccl-sdk/behavior-plugin';
import { Scene } from 'ccl-sdk/testing';

const move = (x: number, y: number) => ({ type: 'move', x, y });
const STOP = { type: 'stop' };

/** What a step does on the next frame: its Actions, then how it ends, if it does. */
function next(scene: Scene, step: sdk.Step): unknown[] {
  const { actions = [], status, reason } = scene.step(step);
  return [...actions, ...(status === undefined ? [] : [reason ?? status])];
}

function sceneOf(you: Partial<sdk.You>): Scene {
  const scene = new Scene();
  Object.assign(scene.state.you, you);
  return scene;
}

test('a walk is sent once, sleeps on the way, and completes on arrival', () => {
  const [scene, step] = [new Scene(), sdk.walkToRoom('east')];
  assert.deepEqual(scene.step(step), {
    actions: [move(1000, 200)],
    sleep: { until_ms: 3000, events: ['activity_ended', 'action_refused'] },
  });
  assert.deepEqual(next(scene.passSecs(0.4), step), [], 'the server has yet to show it');
  scene.state.you.currently_moving = true;
  assert.deepEqual(next(scene.passSecs(3), step), []);
  scene.state.you.currently_moving = false;
  assert.deepEqual(next(scene.at(995, 200), step), ['completed']);
  assert.deepEqual(next(scene, sdk.walkToRoom('attic')), ['unknown_room']);
});

test('a walk is sent again if it was lost, ended early or displaced', () => {
  const [scene, step] = [new Scene(), sdk.walkTo({ x: 900, y: 100 })];
  const interruptions = [
    () => scene,
    () => scene.passSecs(0.5),
    () => scene.event('activity_ended'),
    () => scene.resume(),
  ];
  for (const interrupt of interruptions) assert.deepEqual(next(interrupt(), step), [move(900, 100)]);
});

test('a refusal that would hold again fails the step, and one that passes does not', () => {
  const [scene, step] = [new Scene(), sdk.walkTo({ x: 900, y: 100 })];
  const refused = (reason: string) => next(scene.event('action_refused', { action: 'move', reason }), step);
  scene.step(step);
  assert.deepEqual(
    [refused('repeat'), refused('rate_limited'), refused('path_not_found')],
    [[], [move(900, 100)], ['path_not_found']],
  );
});

test('wait stops the player, and sleeps until its time', () => {
  const [scene, step] = [sceneOf({ currently_moving: true }), sdk.wait(2)];
  assert.deepEqual(scene.passSecs(1).step(step), { actions: [STOP], sleep: { until_ms: 3000 } });
  assert.deepEqual([next(scene.passSecs(1.9), step), next(scene.passSecs(0.1), step)], [[], ['completed']]);
});

test('a patrol goes round its rooms, or to one at random', () => {
  const [scene, step] = [new Scene(), sdk.patrol(['west', 'east'])];
  assert.deepEqual(next(scene, step), [move(1000, 200)]);
  assert.deepEqual(next(scene.at(1000, 200).passSecs(7), step), [move(200, 200)]);
  assert.deepEqual(
    [next(scene, sdk.patrol()), next(scene, sdk.patrol(['west', 'attic']))],
    [[move(600, 200)], ['unknown_room']],
  );
});

test('a follower keeps its gap, goes to the last sighting, and gives up there', () => {
  const [scene, step] = [new Scene(), sdk.follow(4, 100)];
  assert.deepEqual(next(scene.player(4, 280, 200), step), []);
  assert.deepEqual(next(scene.player(4, 400, 200), step), [move(400, 200)]);
  assert.deepEqual(next(scene.player(4, 430, 200), step), [], 'near enough to the goal');
  assert.deepEqual(next(scene.hide(4).passSecs(1), step), [move(430, 200)]);
  assert.deepEqual(next(scene.at(430, 200).passSecs(2), step), ['target_lost']);
  assert.deepEqual(next(scene.body(4, 450, 200), step), ['target_dead']);
});

test('a task is walked to, done once, and completes on its event', () => {
  const [scene, step] = [new Scene().task('Scrub', 500, 200), sdk.doTask('Scrub')];
  assert.deepEqual(next(scene, step), [move(500, 200)]);
  assert.deepEqual(next(scene.at(500, 200).passSecs(3), step), [{ type: 'task', name: 'Scrub' }]);
  scene.state.you.doing_task = true;
  assert.deepEqual(next(scene.passSecs(3), step), []);
  assert.deepEqual(next(scene.event('task_completed', { task_name: 'Scrub' }), step), ['completed']);
  assert.deepEqual(next(scene, sdk.doTask('Polish')), ['task_not_assigned_to_you']);
});

test('doTasks takes the nearest open task, and leaves it for an emergency', () => {
  const [scene, step] = [
    new Scene().task('Done', 250, 200).task('Far', 900, 200).task('Near', 500, 200),
    sdk.doTasks(),
  ];
  scene.state.your_tasks[0].status = 'completed';
  assert.deepEqual(next(scene, step), [move(500, 200)]);
  scene.state.emergency = { task_name: 'Leak', remaining_secs: 30, x: 1100, y: 100, room: 'east' };
  assert.deepEqual(next(scene, step), [move(1100, 100)]);
  assert.deepEqual(next(sceneOf({ faction: 'crab' }).task('Cut', 500, 200), sdk.doTasks()), ['no_tasks']);
});

test('a crab sabotages, then triggers the alarm', () => {
  const [scene, step] = [
    sceneOf({ faction: 'crab' }).task('Cut', 200, 200),
    sdk.sequence(sdk.sabotage(), sdk.triggerAlarm()),
  ];
  assert.deepEqual(next(scene, step), [{ type: 'task', name: 'Cut' }]);
  scene.api.alarmReady = () => true;
  assert.deepEqual(next(scene, step), [{ type: 'trigger_alarm' }]);
  scene.state.emergency = { task_name: 'Leak', remaining_secs: 30, x: 0, y: 0, room: 'west' };
  assert.deepEqual([next(scene, step), next(scene, sdk.triggerAlarm())], [['completed'], ['emergency_already_active']]);
});

test('a faked task is one of the five nearest that need a walk', () => {
  const scene = new Scene();
  for (const x of [1100, 250, 400, 1000, 500, 600, 700, 800]) scene.task(`At ${x}`, x, 200);
  const goals = [0, 0.2, 0.4, 0.6, 0.8].flatMap((draw) => {
    scene.api.random = () => draw;
    return next(scene, sdk.fakeTask());
  });
  assert.deepEqual(new Set(goals), new Set([400, 500, 600, 700, 800].map((x) => move(x, 200))));
});

test('a task starts as soon as it is in range, and the walk wakes by then', () => {
  const [scene, step] = [new Scene().task('Scrub', 550, 200), sdk.doTasks()];
  assert.equal(scene.step(step).sleep?.until_ms, 2000, '240 units at 120 a second');
  scene.state.you.currently_moving = true;
  assert.deepEqual(next(scene.at(439, 200).passSecs(2), step), []);
  assert.deepEqual(next(scene.at(440, 200).passSecs(0.1), step), [{ type: 'task', name: 'Scrub' }]);
  scene.event('action_refused', { action: 'task', reason: 'not_at_task_location' });
  assert.deepEqual(next(scene, step), [move(550, 200)]);
});

test('a faked task stops where a real one starts, lasts as long, and the next begins in the same frame', () => {
  for (const taskSecs of [null, 9]) {
    const [scene, step] = [new Scene().task('Scrub', 550, 200).task('Polish', 1100, 200), sdk.fakeTasks()];
    const { rule } = scene.api;
    scene.api.rule = ((name: string) => (name === 'task_secs' ? taskSecs : rule(name))) as typeof rule;
    scene.api.random = () => 0;
    assert.deepEqual(next(scene, step), [move(550, 200)]);
    scene.state.you.currently_moving = true;
    assert.deepEqual([next(scene.at(439, 200), step), next(scene.at(440, 200), step)], [[], [STOP]]);
    scene.state.you.currently_moving = false;
    assert.deepEqual(next(scene.passSecs((taskSecs ?? 6) - 0.1), step), []);
    assert.deepEqual(next(scene.passSecs(0.1), step), [move(1100, 200)]);
  }
});

test('a witness who has just left the view still counts, and a teammate or the victim never does', () => {
  const scene = new Scene().player(2, 250, 200).player(3, 460, 200).player(4, 250, 250);
  scene.api.teammates = () => [2];
  const witnesses = () => sdk.witnesses(scene.frame(), scene.api, 4);
  assert.deepEqual(witnesses(), [3]);
  scene.hide(3).passSecs(1.4);
  assert.deepEqual(witnesses(), [3]);
  scene.passSecs(0.1);
  assert.deepEqual(witnesses(), []);
});

test('a killer closes in, strikes, and completes on its own kill', () => {
  const [scene, step] = [sceneOf({ kill_cooldown_secs: 2 }).player(4, 400, 200), sdk.kill(4)];
  assert.deepEqual(scene.step(step), { status: 'failed', reason: 'on_cooldown', sleep: { until_ms: 2000 } });
  scene.state.you.kill_cooldown_secs = 0;
  assert.deepEqual(
    [next(scene, step), next(scene.at(320, 200), step)],
    [[move(400, 200)], [{ type: 'kill', seat: 4 }]],
  );
  assert.deepEqual(next(scene.event('kill', { killer_seat: 1, victim_seat: 4 }), step), ['completed']);
  scene.api.teammates = () => [4];
  assert.deepEqual([next(scene, step), next(new Scene(), step)], [['teammate'], ['cannot_kill']]);
});

test('a flight leads away from a stranger, and ends two seconds after the last sight of them', () => {
  const [scene, step] = [new Scene().at(600, 200), sdk.flee()];
  scene.api.teammates = () => [2];
  assert.deepEqual(next(scene.player(2, 590, 200), step), ['no_threat']);
  assert.deepEqual(next(scene.player(4, 700, 200), step), [move(200, 200)]);
  scene.state.you.currently_moving = true;
  assert.deepEqual(
    [next(scene.hide(4).passSecs(1.9), step), next(scene.passSecs(0.1), step)],
    [[], [STOP, 'completed']],
  );
});

test('a selector wakes for every step that it passed over, and lets an earlier one take over', () => {
  const [scene, step] = [new Scene(), sdk.selector(sdk.reportBody(), sdk.wait(60))];
  assert.deepEqual(scene.step(step).sleep, { until_ms: 60_000, events: ['view_changed'] });
  assert.deepEqual(next(scene.body(4, 250, 200), step), [{ type: 'report' }]);
  assert.equal(scene.step(sdk.selector(() => ({ status: 'failed' }), sdk.wait(1))).sleep, undefined);
  assert.deepEqual(next(new Scene(), sdk.selector(sdk.reportBody(), sdk.flee())), ['no_threat']);
});

test('a sequence waits a frame after an Action, and repeat begins afresh', () => {
  const scene = new Scene();
  const say =
    (text: string): sdk.Step =>
    () => ({ status: 'completed', actions: [{ type: 'speech', text }] });
  const step = sdk.repeat(() => sdk.sequence(sdk.wait(0), say('a'), say('b')));
  const [a, b] = ['a', 'b'].map((text) => [{ type: 'speech', text }]);
  assert.deepEqual([next(scene, step), next(scene, step), next(scene, step)], [a, b, a]);
  assert.deepEqual(next(scene, sdk.sequence(sdk.reportBody(), say('a'))), ['no_body_in_view']);
});

test('a step that was named but never made is an error', () => {
  assert.throws(
    () => new Scene().step(sdk.selector(sdk.doTasks as never)),
    /a step must be a function that returns a decision/,
  );
});
