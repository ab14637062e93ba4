import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { HOSTILE, Home, open, reads, staysText } from './support.ts';

test("the inspector shows a model's prompts whole, and its replies as text", async (context) => {
  const reply = JSON.stringify({ choices: [{ message: { content: HOSTILE }, finish_reason: 'stop' }] });
  const server = createServer((request, response) => request.resume().on('end', () => response.end(reply)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => server.close());
  const home = new Home();
  const { port } = server.address() as AddressInfo;
  home.write('workspace/config.toml', `[agents.model]\nendpoint = 'http://127.0.0.1:${port}/v1'\ntools = false`);
  const { games } = await home.json('arena', 'run', '--seat', 'agent:model', '--role', 'crab_generic', '--record', 'games');
  await home.text('replay', games[0].recording, '--html', 'game.html');

  const page = await open(`${pathToFileURL(join(home.path, 'game.html'))}#tick=${games[0].ticks}&view=1&tab=modules`);
  await page.locator('.filter.model').click();
  await reads(page.locator('.notes summary'), /It is your turn to speak\./);
  await staysText(page, '.notes .model');
  await page.locator('.notes summary').last().click();
  await reads(page.locator('.notes details[open] code'), /^# Playing ClawClaw[^]*your role out of it\.$/);
});
