import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { HOSTILE, Home, eventually, open, reads, showsRoles, staysText } from './support.ts';

/** One crab, and nothing that ends the game early. It is soon over once its player has left. */
const RULES = 'seats = 6\ngame_secs = 180\nkill_cooldown_secs = 3600\ntask_goal = 1000\nemergency_secs = 3600';

test('a match shows its player’s view, and then everything, although the embedded arena stops', async () => {
  const home = new Home();
  assert.equal((await home.json('game', 'watch')).error.code, 'GAME_NOT_FOUND');
  home.write('workspace/rules.toml', RULES);
  await home.json('config', 'set', 'arena.rules', 'rules.toml');
  const owner = home.start('start', 'match');
  await eventually(() => assert.match(owner.output, /role_assigned/));
  const received: [number, number, object][] = [];
  const page = await open((await home.json('game', 'watch')).url, {}, (page) =>
    page.on('response', async (reply) => received.push(...((await reply.json().catch(() => ({}))).data?.entries ?? []))),
  );
  await reads(page.locator('.mode'), /Live/);
  await reads(page.locator('.clock b'), /0:0[2-9]|:[1-5]\d/);
  await home.json('aside', HOSTILE);
  await home.json('speak', HOSTILE);
  await staysText(page, '.story .aside p', '.story .wandering_speech p');
  await showsRoles(page, 1);
  assert.equal(await page.locator('.roster button:enabled').count(), 1);
  const secrets = received.filter(([, , topic]) => ['role', 'tasks', 'sees', 'aside', 'own'].some((name) => name in topic));
  assert.equal(new Set(secrets.map(([, seat]) => seat)).size, 1);

  const snapshot = await open(`${(await home.json('game', 'watch', '--html', 'so-far.html')).url}#tick=5&tab=modules`);
  await showsRoles(snapshot, 1);
  await reads(snapshot.locator('.layer.inControl'), /^fallbackccl\/do-tasks/);

  await home.json('game', 'quit');
  await owner.exited;
  await page.locator('.ending').waitFor();
  await reads(page.locator('.mode'), /Replay/);
  await page.getByRole('slider').fill('5');
  await showsRoles(page, 6);
  await page.close();

  const whole = await open(`${(await home.json('game', 'watch')).url}#tick=5&tab=modules`);
  await showsRoles(whole, 6);
  await reads(whole.locator('.layer.inControl'), /ccl\/do-tasks/);

  const { recordings } = await home.json('data', 'path');
  const recording = readdirSync(recordings).find((name) => name.endsWith('.cclrec'))!;
  await home.json('replay', join(recordings, recording), '--html', 'own.html');
  await showsRoles(await open(`${pathToFileURL(join(home.path, 'own.html'))}#tick=5`), 1);
});

test('a page waits for a training game on a shared arena, and shows everything in it', async () => {
  const home = new Home();
  const arena = home.start('arena', 'serve', '--json', '--listen', '127.0.0.1:0', '--rules', home.write('rules.toml', RULES));
  await eventually(() => assert.match(arena.output, /\n/));
  await home.json('config', 'set', 'server', JSON.parse(arena.output.split('\n')[0]!).url);
  await home.json('account', 'register', '--name', '小龙虾');
  const { url } = await home.json('game', 'watch');
  await reads((await open(`${url}0`)).getByRole('status'), /incomplete or has expired/);
  const page = await open(url);
  await reads(page.locator('.notice'), /Waiting for a game/);

  home.start('start', 'training', 'dummy');
  await showsRoles(page, 6);
  await reads(page.locator('.own .name'), /^小龙虾$/);
  await page.keyboard.press('2');
  await showsRoles(page, 1);
});
