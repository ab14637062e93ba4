import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Scene } from 'ccl-sdk/testing';

import Alibis from '../../examples-modules/typescript/alibis/src/index.ts';
import LastCall from '../../examples-modules/typescript/last-call/src/index.ts';
import Vigilante from '../../examples-modules/typescript/vigilante/src/index.ts';

const witnessKill = (scene: Scene) =>
  scene.player(4, 260, 200).body(5, 300, 200).event('kill', { killer_seat: 4, victim_seat: 5 });

test('an armed vigilante kills the killer, and an unarmed one reports', () => {
  const armed = witnessKill(new Scene());
  armed.state.you.kill_cooldown_secs = 0;
  assert.deepEqual(armed.decide(new Vigilante({ suspects: [] })).actions, [{ type: 'kill', seat: 4 }]);
  assert.deepEqual(witnessKill(new Scene()).decide(new Vigilante({ suspects: [] })).actions, [{ type: 'report' }]);
});

test('a later vigilante runs from the killer that an earlier one saw, then goes back to work', () => {
  const scene = witnessKill(new Scene().task('Scrub', 100, 100));
  scene.decide(new Vigilante({ suspects: [] }));
  const later = new Vigilante({ suspects: [] });
  later.start(scene.api);
  assert.deepEqual(scene.hide(5).player(4, 100, 200).decide(later).actions, [{ type: 'move', x: 1000, y: 200 }]);
  const { actions, status } = scene.hide(4).passSecs(2).decide(later);
  assert.deepEqual([actions, status], [[{ type: 'move', x: 100, y: 100 }], undefined]);
});

test('an alibi needs unbroken sight since the victim was last seen', () => {
  const [scene, alibis] = [new Scene(), new Alibis()];
  const observe = () => alibis.observe(scene.passSecs(1).frame(), scene.api);
  for (const change of [
    () => scene.player(2, 1, 1).player(3, 1, 1).player(5, 1, 1),
    () => scene.hide(5).hide(3),
    () => scene.player(3, 1, 1),
  ]) {
    change();
    observe();
  }
  scene.event('meeting_start', { reporter_seat: 2, victim_seat: 5 });
  const result = observe();
  assert.deepEqual('events' in result && result.events, [
    { type: 'visual.alibis', payload: { victim_seat: 5, cleared: [2], unseen_secs: 3 } },
  ]);
});

test('last-call sleeps while there is time, and fires when there is only just enough', () => {
  const [scene, trigger] = [new Scene(), new LastCall({ spare_secs: 10 })];
  const evaluate = (remaining_secs: number) => {
    scene.state.emergency = { task_name: 'Leak', remaining_secs, x: 800, y: 200, room: 'east' };
    return trigger.evaluate(scene.frame(), scene.api);
  };
  assert.deepEqual(evaluate(35), { sleep: { until_ms: 10_000 } });
  assert.deepEqual(evaluate(15)?.inputs, { task: 'Leak' });
});
