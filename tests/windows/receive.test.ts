// Checks what send.test.ts left in CCL_EXCHANGE_DIR on each other system.

import assert from 'node:assert/strict';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PATIENCE } from '../packages/support.ts';
import { EXCHANGED_RUN, Player, SYSTEM, exchangeFolder } from './support.ts';

const others = readdirSync(exchangeFolder()).filter((name) => name !== SYSTEM);
assert.notDeepEqual(others, [], 'no other system has sent anything');

for (const other of others) {
  test(`${SYSTEM} repeats the games of ${other}, with the same fuel`, PATIENCE, async () => {
    const player = new Player();
    cpSync(join(exchangeFolder(), other), player.home, { recursive: true });
    player.unpack('.clawclaw/user-data/modules/ts-behavior.wasm', 'ts-behavior.wasm');
    // Recording them here also keeps their modules, which a replay needs.
    const whole = await player.json(...EXCHANGED_RUN, '--record', 'own');
    for (const seed of [3, 4]) {
      assert.equal((await player.json('replay', join('recordings', `seed-${seed}.cclrec`), '--verify')).identical, true);
    }
    writeFileSync(join(player.home, 'own.json'), JSON.stringify(await player.json(...EXCHANGED_RUN, '--shard', '1/2')));
    const merged = await player.json('arena', 'report', 'own.json', 'shard.json');
    const digests = (run: { games: { digest: string }[] }) => run.games.map((game) => game.digest);
    assert.deepEqual([digests(merged), merged.modules], [digests(whole), whole.modules]);
  });
}
