import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Scene } from 'ccl-sdk/testing';

import Sleuth from '../../examples-modules/typescript/sleuth/src/index.ts';

const newSleuth = () => new Sleuth({ language: 'en', vote_chance: 0.45, strike_chance: 0.75, stalk_secs: 7 });

/** Seat 2 reports seat 5. */
function startMeeting(scene: Scene) {
  scene.passSecs(1).state.phase = 'meeting';
  const turn = { current_speaker: null, current_speaker_seat: 2, remaining_secs: 45 };
  scene.state.meeting = { sub_phase: 'speech', ...turn, alive_players: [] };
  scene.event('meeting_start', { reporter_seat: 2, victim_seat: 5, dead_seats: [5], x: 1000, y: 200, room: 'east' });
}

async function vote(scene: Scene, sleuth: Sleuth) {
  Object.assign(scene.state.meeting ?? {}, { sub_phase: 'vote', current_speaker_seat: null });
  return (await scene.passSecs(1).event('vote_phase_start').run(sleuth)).actions;
}

test('it votes on what an eyewitness says, even if it is started after that speech', async () => {
  for (const isLate of [false, true]) {
    const [scene, sleuth] = [new Scene(), newSleuth()];
    if (!isLate) await scene.run(sleuth);
    startMeeting(scene);
    scene.claims('I saw 4 kill 5.', { kind: 'killed', about: 4, other: 5, witnessed: true });
    scene.event('meeting_speech', { speaker_seat: 2, text: 'I saw 4 kill 5.' });
    if (isLate) scene.frame();
    await scene.run(sleuth);
    assert.deepEqual(await vote(scene, sleuth), [{ type: 'vote', seat: 4 }]);
  }
});

test('it skips when the only speaker accuses half the table', async () => {
  const [scene, sleuth] = [new Scene(), newSleuth()];
  startMeeting(scene);
  scene.claims('All of them!', ...[3, 4, 6, 7].map((about) => ({ kind: 'near_body', about })));
  await scene.event('meeting_speech', { speaker_seat: 2, text: 'All of them!' }).run(sleuth);
  assert.deepEqual(await vote(scene, sleuth), [{ type: 'vote', seat: 'skip' }]);
});

test('it leaves its task to report a kill, and names the killer in its turn', async () => {
  const [scene, sleuth] = [new Scene().task('Scrub', 200, 200), newSleuth()];
  assert.deepEqual((await scene.run(sleuth)).actions, [{ type: 'task', name: 'Scrub' }]);
  scene.passSecs(1).player(4, 260, 200).body(5, 300, 200).event('kill', { killer_seat: 4, victim_seat: 5 });
  assert.deepEqual((await scene.run(sleuth)).actions, [{ type: 'report' }]);

  startMeeting(scene);
  Object.assign(scene.state.meeting ?? {}, { current_speaker_seat: 1 });
  const { actions } = await scene.event('speech_your_turn').run(sleuth);
  assert.deepEqual(actions, [{ type: 'speech', text: 'I saw seat 4 kill seat 5! I vote for seat 4.' }]);
});

test('as a crab it kills a player who is alone, and nobody before a witness', async () => {
  for (const hasWitness of [false, true]) {
    const scene = new Scene().player(3, 220, 200);
    Object.assign(scene.state.you, { role: 'crab_generic', faction: 'crab', kill_cooldown_secs: 0 });
    if (hasWitness) scene.player(4, 100, 200);
    const { actions = [] } = await scene.run(newSleuth());
    assert.deepEqual(
      actions.map(({ type }) => type),
      [hasWitness ? 'move' : 'kill'],
    );
  }
});
