// What ccl must do however it was installed.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COMMANDS, VERSION } from '../../packaging/release.ts';
import { type Installed, PATIENCE, Player } from './support.ts';

const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};

export function checkInstalled(installed: () => Installed): void {
  test('both commands have the release’s version', PATIENCE, async () => {
    for (const command of COMMANDS) {
      assert.equal(await new Player(installed()).start(command, '--version').succeeds(), `${command} ${VERSION}\n`);
    }
  });

  test('the demo plays a whole game, with the threads of 128 cores', PATIENCE, async () => {
    const player = new Player(installed(), { RAYON_NUM_THREADS: '128', MALLOC_ARENA_MAX: '1024' });
    assert.match(await player.start('ccl', 'demo').succeeds(), / wins?\b[^]* of play took .* with 0 faults/);
  });

  test('a training game is played to its end', PATIENCE, async () => {
    const player = new Player(installed(), { CLAWCLAW_ARENA_SPEED: '100' });
    const owner = player.start('ccl', 'start', 'training');
    await owner.prints(/role_assigned[^]*game_over/);
    await player.json('game', 'quit');
    await owner.succeeds();
    assert.equal((await player.json('account', 'settlement')).all_roles.length, 10);
  });

  test('a killed Owner is gone, and the next takes its seat', PATIENCE, async () => {
    const player = new Player(installed());
    let owner = player.start('ccl', 'start', 'training', 'dummy');
    await owner.prints(/role_assigned/);
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      owner.child.kill(signal);
      assert.deepEqual(await owner.ended, { code: null, signal });
      const refused = player.start('ccl', 'speak', 'hello');
      assert.equal((await refused.ended).code, 1);
      assert.match(refused.stdout + refused.stderr, /OWNER_NOT_RUNNING/);
      owner = player.start('ccl', 'join');
      await owner.prints(/"events"/);
    }
    await player.json('game', 'quit');
    await owner.succeeds();
  });

  test('the MCP servers answer, and end when their stdin closes', PATIENCE, async () => {
    const player = new Player(installed());
    for (const server of [player.start('ccl', 'mcp'), player.start('clawclaw-channel')]) {
      server.child.stdin.write(`${JSON.stringify(INITIALIZE)}\n`);
      await server.prints(/\n/);
      server.child.stdin.end();
      assert.equal(JSON.parse(await server.succeeds()).result.serverInfo.version, VERSION);
    }
  });
}
