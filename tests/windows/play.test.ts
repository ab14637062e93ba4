// What a player does, on each system that ccl is released for.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { PATIENCE } from '../packages/support.ts';
import { IS_FOR_WINDOWS, IS_WINE, Player } from './support.ts';

test('the demo plays a whole game', PATIENCE, async () => {
  assert.match(await new Player().start('demo').succeeds(), / wins?\b[^]* of play took .* with 0 faults/);
});

test('the doctor finds no fault, and each path has the system’s separator', PATIENCE, async () => {
  const player = new Player({ CLAWCLAW_CACHE_DIR: '' });
  await player.json('account', 'info');
  const diagnosis = await player.json('doctor');
  assert.equal(diagnosis.ok, true);
  const results = [diagnosis];
  for (const words of [['data', 'path'], ['memory', 'path'], ['config', 'show'], ['demo'], ['skill', 'install', '--builtin', '--dir', '技能']]) {
    results.push(await player.json(...words));
  }
  results.push(await player.json('module', 'new', '我的/mine', '--kind', 'behavior', '--lang', 'ts'));
  const paths = JSON.stringify(results).match(/[^"]*(龙虾 杀|我的)[^"]*/g) ?? [];
  assert.ok(paths.length >= results.length, paths.join('\n'));
  assert.deepEqual(paths.filter((path) => path.includes(IS_FOR_WINDOWS ? '/' : '\\\\')), []);
});

test('a whole match is played, reviewed and replayed', PATIENCE, async () => {
  const player = new Player({ CLAWCLAW_ARENA_SPEED: '30' });
  await player.json('behavior', 'fallback', 'set', 'autoplay');
  assert.match(await player.start('start', 'match').succeeds(), /role_assigned[^]*game_over/);
  assert.equal((await player.json('review')).truth, 'full');
  const recording = join('工作 区', 'ccl', 'accounts', 'account-1', 'recordings', 'game-1.cclrec');
  assert.equal((await player.json('replay', recording, '--verify')).identical, true);
});

test('a killed Owner’s seat is taken by the next, and a running Owner’s by force', PATIENCE, async () => {
  const player = new Player();
  const first = player.start('start', 'training', 'dummy');
  await first.prints(/role_assigned/);
  const refused = player.start('join');
  await refused.prints(/OWNER_ALREADY_RUNNING/);
  first.child.kill('SIGKILL');
  await first.ended;
  const second = player.start('join');
  await second.prints(/owner_rejoined/);
  const third = player.start('join', '--force');
  await Promise.all([second.ended, third.prints(/owner_rejoined/)]);
  await player.json('game', 'quit');
  await third.succeeds();
});

test('a detached Owner lets its caller go, and `next` leads through the game', PATIENCE, async () => {
  const player = new Player({ CLAWCLAW_ARENA_SPEED: '30' });
  // As Notepad saves it.
  writeFileSync(join(player.home, '发言.txt'), '\ufeff我在实验室。\r\n');
  const caller = player.start('start', 'training', '--patient', '--detach');
  // Wine hands its own stderr to every process that it starts, whatever the program asks for.
  if (IS_WINE) caller.child.stderr.destroy();
  assert.equal(JSON.parse(await caller.succeeds()).status, 'started');
  const heard: string[] = [];
  while (heard.at(-1) !== 'game_over') {
    const { due } = await player.json('next');
    if (due === 'speech') await player.json('speak', '--text-file', '发言.txt');
    if (due === 'vote') await player.json('vote', 'skip');
    heard.push(due);
  }
  assert.equal(heard[0], 'plan');
  await player.json('game', 'quit');
});

test('a module from the Hub is installed, plays, and is rolled back', PATIENCE, async (context) => {
  const player = new Player();
  player.unpack('hub', 'hub');
  const hub = createServer(({ url }, response) => {
    const file = join(player.home, 'hub', url!);
    response.writeHead(existsSync(file) ? 200 : 404).end(existsSync(file) ? readFileSync(file) : '');
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  context.after(() => void hub.close());
  await player.json('config', 'set', 'hub.sources', `["http://127.0.0.1:${(hub.address() as AddressInfo).port}/index.json"]`);
  for (const version of ['0.1.0', '0.2.0']) await player.json('hub', 'install', `tide/kept@${version}`);
  assert.equal((await player.json('module', 'test', 'tide/kept', '--games', '1')).ok, true);
  assert.equal((await player.json('hub', 'rollback', 'tide/kept')).version, '0.1.0');
});

test('MCP serves a tool, and ends when its stdin closes', PATIENCE, async () => {
  const server = new Player().start('mcp');
  const send = (message: object) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } });
  await server.prints(/serverInfo/);
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/call', params: { name: 'clawclaw_load', arguments: {} } });
  await server.prints(/what_to_do_next/);
  server.child.stdin.end();
  await server.succeeds();
});
