// Leaves this system's recordings and shard in CCL_EXCHANGE_DIR, for receive.test.ts on the others.

import assert from 'node:assert/strict';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PATIENCE } from '../packages/support.ts';
import { EXCHANGED_RUN, Player, SYSTEM, exchangeFolder } from './support.ts';

test(`${SYSTEM} records games, and plays a shard`, PATIENCE, async () => {
  const [player, out] = [new Player(), join(exchangeFolder(), SYSTEM)];
  player.unpack('.clawclaw/user-data/modules/ts-behavior.wasm', 'ts-behavior.wasm');
  const shard = await player.json(...EXCHANGED_RUN, '--shard', '2/2', '--record', '录像');
  cpSync(join(player.home, '录像'), join(out, 'recordings'), { recursive: true });
  writeFileSync(join(out, 'shard.json'), JSON.stringify(shard));
  assert.deepEqual([shard.faults, readdirSync(join(out, 'recordings')).length], [0, 2]);
});
