import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { HOSTILE, Home, eventually, open, reads, showsRoles, staysText } from './support.ts';

const home = new Home();
const demoPage = (await home.text('demo')).trim().split('\n').at(-1)!.trim();
const recording = demoPage.replace(/html$/, 'cclrec');
const linesOf = (file: string) => gunzipSync(readFileSync(file)).toString().trim().split('\n').map((line) => JSON.parse(line));
const lines = linesOf(recording);
const story = lines.flatMap((line) => line.world?.story ?? []);
const all = (type: string) => story.filter((event) => event.type === type);

const at = (tick: number, rest = '', path = demoPage) => `${pathToFileURL(path)}#tick=${tick}${rest}`;
const slider = (page: Page) => page.getByRole('slider');
const tickOf = async (page: Page) => Number(await slider(page).inputValue());
const isAt = (page: Page, tick: number) => eventually(async () => assert.equal(await tickOf(page), tick));

async function pageOf(name: string, edited: unknown[]): Promise<string> {
  home.write(name, gzipSync(edited.map((line) => `${JSON.stringify(line)}\n`).join('')));
  return join(home.path, (await home.json('replay', name, '--html', `${name}.html`)).page);
}

/** How many pixels of the map have exactly this colour. */
function pixels(page: Page, colour: number[]): Promise<number> {
  return page.locator('.stage canvas').evaluate((canvas: HTMLCanvasElement, [red, green, blue]) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    const [wanted] = new Uint32Array(Uint8Array.of(red!, green!, blue!, 255).buffer);
    return new Uint32Array(data.buffer).reduce((count, pixel) => count + Number(pixel === wanted), 0);
  }, colour);
}

test('the demo ends with a page that plays by itself, to the end, with no network', async () => {
  const page = await open(String(pathToFileURL(demoPage)), { offline: true });
  await showsRoles(page, 10);
  await eventually(async () => assert.ok((await tickOf(page)) > 3));
  await page.getByLabel('Speed').selectOption('16');
  await page.locator('.meeting .speech').first().waitFor();
  await page.locator('.ending').waitFor();
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
});

test('the timeline marks every kill and meeting, and is scrubbed by mouse and by key', async () => {
  const page = await open(at(10));
  await isAt(page, 10);
  assert.equal(await page.locator('.landmarks .kill').count(), all('kill').length);
  assert.equal(await page.locator('.landmarks .meeting_ended').count(), all('meeting_ended').length);
  for (const [key, tick] of [['ArrowRight', 60], ['.', 61], ['ArrowLeft', 11], [',', 10]] as const) {
    await page.keyboard.press(key);
    await isAt(page, tick);
  }
  const { x, y, width, height } = (await slider(page).boundingBox())!;
  await page.mouse.move(x + 20, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width + 5, y + height / 2, { steps: 10 });
  await page.mouse.up();
  await page.locator('.ending').waitFor();

  await page.locator('.landmarks .meeting_ended').first().click();
  await page.locator('.meeting').getByText(all('meeting_speech')[0].text).first().waitFor();
  const votes = all('vote').filter((vote) => vote.tick <= all('meeting_ended')[0].tick);
  assert.equal(await page.locator('.meeting .bar .badge').count(), votes.length);
  const tick = await tickOf(page);
  await eventually(() => assert.match(page.url(), new RegExp(`tick=${tick}&`)));
});

test('a seat’s view has only what that seat knows', async () => {
  // An alarm would tint the map, so these crabs never finish a sabotage.
  await home.json('arena', 'run', '--rules', home.write('calm.toml', 'sabotage_secs = 3600'), '--record', 'calm');
  const calm = linesOf(join(home.path, 'calm/seed-1.cclrec'));
  const told = calm.flatMap((line) => line.world?.story ?? []);
  const first = (type: string) => told.find((event) => event.type === type);
  // A meeting clears the bodies, and a killer may call one at once.
  const isReported = (kill: { tick: number }) => told.some(({ type, tick }) => type === 'meeting_start' && tick === kill.tick + 1);
  const kill = told.find((event) => event.type === 'kill' && !isReported(event));
  const eventsOf = (seat: number) => calm.flatMap((line) => (line.epoch?.[0] === seat && line.epoch[1].events) || []);
  const isStranger = ({ seat }: { seat: number }) =>
    eventsOf(seat).every(({ type, tick }) => tick > kill.tick + 1 || !['kill', 'noise', 'you_died', 'crab_teammates'].includes(type));
  const stranger = first('game_over').roles.find(isStranger).seat;
  const page = await open(at(kill.tick + 1, '', await pageOf('calm.cclrec', calm)));
  const [kills, deadGrey] = [page.locator('.story .kill .sentence'), [0xa9, 0xb7, 0xc2]];
  await reads(kills.last(), new RegExp(`^${kill.killer_seat} kills ${kill.victim_seat}`));
  assert.ok((await pixels(page, deadGrey)) > 50, 'the body is on the map');

  await page.locator('.roster button').nth(stranger).click();
  await showsRoles(page, 1);
  assert.deepEqual([await kills.count(), await page.locator('.story .aside').count()], [0, 0]);
  assert.ok((await pixels(page, deadGrey)) < 5, 'the body is not');
  await page.locator('.roster button').nth(first('crab_teammates').seat).click();
  await showsRoles(page, 2);
  await page.keyboard.press('0');
  await showsRoles(page, 10);
});

test('the inspector tells which layer has control and why, and what the modules did', async () => {
  const [seat, { derived }] = lines.find((line) => line.epoch?.[1].derived?.some((it: { trigger?: string }) => it.trigger)).epoch;
  const reflex = derived.find((it: { trigger?: string }) => it.trigger);
  const page = await open(at(5));
  await page.getByRole('button', { name: 'Modules' }).click();
  await page.locator('.inspector select').selectOption(String(seat));
  await reads(page.locator('.layer.inControl, .why'), /^longccl\/autoplayin control.*\nNo reflex/);
  await reads(page.locator('.notes .action'), /move|task/);
  await reads(page.locator('.fuel'), /peak [1-9].*ccl\/autoplay[1-9]/);

  await slider(page).fill(String(reflex.tick));
  await reads(page.locator('.layer'), new RegExp(`^reflex${reflex.behavior}.*${reflex.trigger} fired`));
  await page.locator('.filter.visual').click();
  await reads(page.locator('.notes b'), /^(visual\.\w+\n?)+$/);
});

test('a name, speech, log, mark, refusal or fault that holds HTML stays text', async () => {
  const edited = structuredClone(lines);
  for (const line of edited) {
    if (line.begin) line.begin[1].names[0] = HOSTILE;
    for (const event of line.world?.story ?? []) if (event.text) event.text = HOSTILE;
  }
  const module = 'ccl/autoplay';
  const marks = [{ shape: 'point', points: [{ x: 300, y: 250 }], label: HOSTILE }];
  const call = { module, cost: { fuel: 1, wall_micros: 0, memory_bytes: 0 }, result: { Ok: {} }, marks };
  const epoch = {
    calls: [[0, [call]]],
    logs: [[module, { level: 'info', message: HOSTILE }]],
    refusals: [{ module, type: HOSTILE, reason: 'unknown_action' }],
    derived: [{ type: 'module_fault', tick: 0, module, cause: 'trap', message: HOSTILE }],
  };
  edited.splice(-1, 0, { epoch: [1, epoch] });
  const page = await open(at(1e6, '', await pageOf('hostile', edited)));
  await staysText(page, '.roster .name', '.story .meeting_speech p');
  assert.equal(await pixels(page, [0xc6, 0xff, 0x6b]), 0);
  await page.keyboard.press('m');
  await staysText(page, '.notes .log', '.notes .refused', '.notes .fault', '.marks bdi');
  assert.ok((await pixels(page, [0xc6, 0xff, 0x6b])) > 100, 'the mark is on the map');
});

test('a phone in Chinese needs no sideways scrolling, and can switch to English', async () => {
  const page = await open(at(all('meeting_ended')[0].tick + 1), { locale: 'zh-CN', viewport: { width: 360, height: 700 } });
  await reads(page.locator('h1, .tabs'), /龙虾杀\n战况模块/);
  await reads(page.locator('.roster'), /普通蟹/);
  for (const tab of ['模块', '战况']) {
    await page.getByRole('button', { name: tab }).click();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
  await page.getByRole('button', { name: 'English' }).click();
  await reads(page.locator('.roster'), /Crab/);
});

test('a recording that is cut short shows what it has, and one with no game is refused', async () => {
  const page = await open(at(1e6, '', await pageOf('cut', lines.slice(0, 1000))));
  await reads(page.locator('.banners'), /The recording stops here/);
  home.write('empty', gzipSync(`${JSON.stringify(lines[0])}\n`));
  assert.equal((await home.json('replay', 'empty', '--html', 'empty.html')).error.code, 'NOTHING_RECORDED');
  assert.equal((await home.json('replay', 'cut', '--html', './cut')).error.code, 'USAGE');
});

test('keys play, change the speed, jump between landmarks, go round the seats and zoom', async () => {
  const page = await open(at(0));
  await showsRoles(page, 10);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const landmarks = story.filter(({ type }) => ['kill', 'emergency_started', 'meeting_ended'].includes(type));
  const [first, second] = new Set(landmarks.map(({ tick }) => tick));
  await press(']', ']');
  await isAt(page, second);
  await press('[');
  await isAt(page, first);
  await press('End');
  await page.locator('.ending').waitFor();
  await press('Home', '+', '+', '-');
  await isAt(page, 0);
  await reads(page.getByLabel('Speed').locator(':checked'), /^2×$/);

  await press('9', 'v');
  await reads(page.locator('.viewpoint'), /^What 10 knows$/);
  const map = () => page.locator('.stage canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const whole = await map();
  await press('z');
  await eventually(async () => assert.ok((await map()) !== whole));
  await press('z', ' ');
  await eventually(async () => assert.ok((await tickOf(page)) > 3));
  await press(' ');
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
});

test('a link opens at its moment, view, tab and language', async () => {
  const page = await open(at(42, '&view=3&tab=modules&lang=zh'));
  await isAt(page, 42);
  await reads(page.locator('.viewpoint'), /^3 的视角$/);
  assert.equal(await page.locator('.inspector select').inputValue(), '3');
  await page.locator('.stack').waitFor();
});

test('a seat’s view stars its tasks', async () => {
  const page = await open(at(1));
  await showsRoles(page, 10);
  const star = [0xff, 0xe0, 0x8a];
  // A player at work has a ring of the same colour.
  const withoutStars = await pixels(page, star);
  await page.keyboard.press('1');
  await showsRoles(page, 1);
  assert.ok((await pixels(page, star)) > withoutStars + 50);
});

test('a damaged page says so', async () => {
  const damaged = readFileSync(demoPage, 'utf8').replace(/(<template id="reel">[^<]{400})[^<]*/, '$1');
  await reads((await open(String(pathToFileURL(home.write('damaged.html', damaged))))).getByRole('status'), /is damaged/);
});

test('a meeting’s asides stand among its speeches, in the order in which they came', async () => {
  const [start, end] = [all('meeting_start')[0], all('meeting_ended')[0]];
  const spoken = story.slice(story.indexOf(start), story.indexOf(end)).filter(({ type }) => ['think', 'meeting_speech'].includes(type));
  assert.ok(spoken.some(({ type }) => type === 'think'));
  const page = await open(at(end.tick));
  await page.locator('.meeting .tally').waitFor();
  assert.deepEqual(await page.locator('.meeting .speech p').allTextContents(), spoken.map(({ text }) => text));
});

test('a false claim is marked in its speech, and a compared game opens on the compared seat', async () => {
  const [kill, { speaker_seat, tick }] = [all('kill')[0], all('meeting_speech')[0]];
  const role = (seat: number) => all('game_over')[0].roles.find((it: { seat: number }) => it.seat === seat).role;
  const innocent = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].find((seat) => role(seat) === 'shrimp_generic' && seat !== kill.victim_seat && seat !== speaker_seat);
  const edited = structuredClone(lines);
  for (const event of edited.flatMap((line) => line.world?.story ?? [])) {
    if (event.type !== 'meeting_speech') continue;
    const isFirst = event.speaker_seat === speaker_seat && event.tick === tick;
    event.text = isFirst ? `Good evening. Seat ${innocent} killed seat ${kill.victim_seat}.` : 'Hello.';
  }
  edited[0].focus = 3;
  const page = await open(at(all('meeting_ended')[0].tick + 1, '', await pageOf('lie', edited)));
  await reads(page.locator('.story mark'), new RegExp(`^Seat ${innocent} killed seat ${kill.victim_seat}\\.?$`));
  await eventually(() => assert.match(page.url(), /view=3/));
});

test('a pasted address opens its moment, and the result has an address and can be closed', async () => {
  const page = await open(at(10));
  await isAt(page, 10);
  await page.evaluate(() => (location.hash = '#tick=70&view=0&tab=modules&seat=4'));
  // Not 50, which is what a slider holds before the page first draws it.
  await isAt(page, 70);
  assert.equal(await page.locator('.inspector select').inputValue(), '4');
  await page.keyboard.press('End');
  await page.locator('.ending').waitFor();
  const end = await tickOf(page);
  await eventually(() => assert.match(page.url(), new RegExp(`#tick=${end}&view=0&tab=modules&seat=4`)));
  await page.getByRole('button', { name: 'Close' }).click();
  await page.locator('.ending').waitFor({ state: 'hidden' });
});

test('pausing on a speech keeps that speech, with the speed menu in focus too', async () => {
  const page = await open(at(all('meeting_start')[0].tick - 1));
  await page.getByLabel('Speed').focus();
  await page.keyboard.press(' ');
  const speeches = page.locator('.meeting .speech');
  await speeches.first().waitFor();
  await page.keyboard.press(' ');
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  assert.ok((await speeches.count()) < all('meeting_start')[0].speaking_order_seats.length);
});

test('the Story keeps every line, and follows the game again after a visit to Modules', async () => {
  const edited = structuredClone(lines);
  const [kill] = all('kill');
  const after = edited.filter((line) => line.world).slice(kill.tick + 1, kill.tick + 41);
  for (const { world } of after) {
    const chatter = Array.from({ length: 10 }, () => ({ type: 'wandering_speech', tick: 0, speaker_seat: 1, text: 'chatter' }));
    world.story = [...(world.story ?? []), ...chatter];
  }
  const page = await open(at(kill.tick + 20, '', await pageOf('chatter', edited)));
  const list = page.locator('.story');
  const isAtEnd = () => eventually(async () => assert.ok(await list.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight < 5)));
  await list.getByText('chatter').first().waitFor();
  await isAtEnd();
  await page.keyboard.press('m');
  await page.locator('.stack').waitFor();
  await page.keyboard.press('End');
  await page.keyboard.press('m');
  await list.locator('.game_over').waitFor();
  await isAtEnd();
  assert.equal(await list.locator('li.kill').count(), all('kill').length);
  await page.getByRole('button', { name: /earlier speeches/ }).click();
  await eventually(async () => assert.equal(await list.getByText('chatter').count(), 400));
});

test('on a phone the marks are large and apart, and a tally shows all its rows', async () => {
  const edited = structuredClone(lines);
  const [kill, end] = [all('kill')[0], all('meeting_ended')[0]];
  for (const { world } of edited.filter((line) => line.world?.story)) {
    if (world.story.some((it: typeof kill) => it.type === 'kill' && it.tick === kill.tick)) world.story.push(kill, kill);
    for (const it of world.story) if (it.type === 'meeting_ended') it.tally_seats = { 1: 2, 2: 2, 3: 1, 4: 1, skip: 1 };
  }
  const page = await open(at(end.tick, '', await pageOf('crowded', edited)), { viewport: { width: 360, height: 640 } });
  await page.locator('.meeting .tally').waitFor();
  const boxes = (selector: string) => page.locator(selector).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const marks = await boxes('.landmarks :is(.kill, .meeting_ended)');
  assert.equal(marks.length, all('kill').length + all('meeting_ended').length + 2);
  for (const [index, a] of marks.entries()) {
    assert.ok(a.width >= 24 && a.height >= 24);
    for (const b of marks.slice(0, index)) assert.ok(Math.abs(a.x - b.x) > 23.9 || Math.abs(a.y - b.y) > 23.9);
  }
  const [[card], rows] = [await boxes('.meeting'), await boxes('.meeting .tally > div')];
  assert.equal(rows.length, 5);
  assert.ok(rows.every((row) => row.bottom <= card.bottom));
});

test('“Everything” is whole at any width, the tasks never pass their goal, and an aside keeps its lines', async () => {
  const edited = structuredClone(lines);
  const worlds = edited.filter((line) => line.world).map((line) => line.world);
  worlds[2].story = [{ type: 'think', tick: 2, seat: 1, text: 'first\nsecond' }];
  worlds[2].overview = { ...worlds[2].overview, task_progress: [{ completed: 15, goal: 14 }] };
  const page = await open(at(3, '', await pageOf('small', edited)));
  await reads(page.locator('.tasks b'), /^14 \/ 14$/);
  assert.equal(await page.locator('.story .aside p', { hasText: 'second' }).innerText(), 'first\nsecond');
  for (const width of [320, 920, 1200]) {
    await page.setViewportSize({ width, height: 700 });
    assert.ok(await page.locator('.roster .name').first().evaluate((it) => it.scrollWidth <= it.clientWidth), `at ${width}`);
  }
});

test('the inspector says “skip” for a vote to skip', async () => {
  const isSkip = ({ request }: { request: { action: string; seat?: number } }) => request.action === 'vote' && !request.seat;
  const [seat] = lines.find((line) => line.epoch?.[1].actions?.some(isSkip)).epoch;
  const { tick } = all('vote').find((vote) => vote.voter_seat === seat && vote.target_seat === null);
  const page = await open(at(tick + 1, `&view=${seat}&tab=modules`));
  await reads(page.locator('.notes .action'), /vote.*seat=skip/);
});
