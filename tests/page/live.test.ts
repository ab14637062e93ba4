import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { HOSTILE, Home, eventually, open, reads, showsRoles, staysText } from './support.ts';

/** One crab, and nothing that ends the game early. It is soon over once its player has left. */
const RULES = 'seats = 6\ngame_secs = 180\nkill_cooldown_secs = 3600\ntask_goal = 1000\nemergency_secs = 3600';

async function serve(): Promise<string> {
  const operator = new Home();
  const rules = operator.write('rules.toml', RULES);
  const arena = operator.start('arena', 'serve', '--json', '--listen', '127.0.0.1:0', '--rules', rules);
  await eventually(() => assert.match(arena.output, /\n/));
  return JSON.parse(arena.output.split('\n')[0]!).url;
}

async function playerAt(url: string, name: string): Promise<Home> {
  const home = new Home();
  await home.json('config', 'set', 'server', url);
  await home.json('account', 'register', '--name', name);
  return home;
}

/** It logs, marks and asks for what it may not do, and fails once its player speaks. */
const NOISY = `export default class {
  decide(input, api) {
    if (input.eventsOfType('wandering_speech').length > 0) throw new Error('as asked');
    api.mark('point', [{ x: 300, y: 250 }], 'here');
    if (this.hasAsked) return {};
    this.hasAsked = true;
    console.log('hello');
    return { actions: [{ type: 'kill', seat: 2 }] };
  }
}`;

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
  await staysText(await open(`${pathToFileURL(join(home.path, 'own.html'))}#tick=100000`), '.story .aside p');
});

test('a page waits for a training game on a shared arena, and shows everything in it', async () => {
  const home = await playerAt(await serve(), '小龙虾');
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

test('a reload keeps the language, the view and a paused moment', async () => {
  const home = await playerAt(await serve(), 'pat');
  home.start('start', 'training', 'dummy');
  const page = await open((await home.json('game', 'watch')).url);
  await reads(page.locator('.clock b'), /0:0[1-9]|:[1-5]\d/);
  await page.getByRole('button', { name: '中文' }).click();
  await page.keyboard.press('3');
  await eventually(() => assert.match(page.url(), /view=3.*lang=zh/));
  await page.reload();
  await reads(page.locator('.viewpoint, .mode'), /^直播\n3 的视角$/);
  await page.keyboard.press('Home');
  await page.keyboard.press('.');
  await eventually(() => assert.match(page.url(), /tick=\d/));
  const tick = await page.getByRole('slider').inputValue();
  await page.reload();
  await eventually(async () => assert.equal(await page.getByRole('slider').inputValue(), tick));
});

test('the page says when its player has left and when its link has ended, and a file uses up no link', async () => {
  const url = await serve();
  const [home, friend] = [await playerAt(url, 'pat'), await playerAt(url, 'kim')];
  await home.json('start', 'room', '--detach');
  const { code } = (await home.json('events', 'room_joined')).events[0];
  await friend.json('join', 'room', code, '--detach');
  await home.json('game', 'start-room');
  const page = await open((await home.json('game', 'watch')).url);
  await reads(page.locator('.mode'), /Live/);
  await home.json('game', 'quit');
  await reads(page.locator('.mode, .notice'), /^Left\nThe player has left/);
  await friend.json('game', 'quit');
  await reads(page.locator('.mode'), /Replay/);

  for (let made = 0; made < 15; made++) await home.json('game', 'watch');
  await home.json('game', 'watch', '--html', 'saved.html');
  await page.reload();
  await reads(page.locator('.mode'), /Replay/);
  await home.json('game', 'watch');
  await reads(page.locator('.notice'), /has expired/);
});

test('the arena’s own address and `/watch/` are pages', async () => {
  const url = await serve();
  await reads((await open(url)).locator('.notice'), /This is a ClawClaw arena/);
  const { url: link } = await (await playerAt(url, 'pat')).json('game', 'watch');
  await reads((await open(link.replace('/watch#', '/watch/#'))).locator('.notice'), /Waiting for a game/);
});

test('the inspector shows a module’s logs, marks, refusals and faults as they happen', async () => {
  const home = await playerAt(await serve(), 'pat');
  await home.installBehavior('noisy', NOISY);
  await home.json('start', 'training', 'dummy', '--detach');
  try {
    const { url, inspector_url } = await home.json('game', 'watch');
    const page = await open(`${inspector_url}&tab=modules`);
    await reads(page.locator('.layer.inControl'), /^fallbackccl\/do-tasks/);
    await home.json('behavior', 'start', 'local/noisy', '--layer', 'long');
    await reads(page.locator('.layer.inControl, .marks bdi'), /^longlocal\/noisy.*\nhere$/);
    await reads(page.locator('.notes .log'), /hello/);
    await reads(page.locator('.notes .refused'), /kill/);
    await home.json('speak', 'now');
    await reads(page.locator('.notes .fault'), /as asked/);
    await reads(page.locator('.notes .action'), /speechagenttext=now/);
    await reads(page.locator('.fuel'), /local\/noisy/);

    const shared = await open(`${url}&tab=modules`);
    await reads(shared.locator('.inspector .hint:visible'), /inspector_url/);
    const unsigned = await open(inspector_url.replace(/\.\w+$/, ''));
    await reads(unsigned.locator('.notice'), /incomplete or has expired/);
  } finally {
    await home.json('game', 'quit');
  }
});
