// The arena behind nginx, as the files in packaging/server set it up.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { promisify } from 'node:util';
import { Home, eventually, open, reads } from './support.ts';

const run = async (program: string, ...words: string[]) => (await promisify(execFile)(program, words)).stdout;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function deploy(context: TestContext) {
  const [operator, outer, inner] = [new Home(), await freePort(), await freePort()];
  const shipped = (name: string) =>
    readFileSync(new URL(`../../packaging/server/${name}`, import.meta.url), 'utf8')
      .replace('listen 443', `listen 127.0.0.1:${outer}`)
      .replaceAll('https://arena.example', `https://127.0.0.1:${outer}`)
      .replaceAll(':7654', `:${inner}`)
      .replaceAll(/\/etc\/ssl\/ccl|\/var\/log\/nginx/g, operator.path);
  const certificate = join(operator.path, 'certificate.pem');
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=arena -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE';
  await run('openssl', ...request.split(' '), '-keyout', join(operator.path, 'key.pem'), '-out', certificate);

  const command = shipped('ccl-arena.service').match(/^ExecStart=\S+ (.+)$/m)![1]!.split(' ');
  const rules = operator.write('rules.toml', 'seats = 6\ngame_secs = 60\nkill_cooldown_secs = 3600\ntask_goal = 1000');
  operator.start(...command, '--rules', rules, '--speed', '4', '--fill-after', '0');
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ');
  const config = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${folders}\n${shipped('nginx.conf')} }`;
  const nginx = spawn('nginx', ['-e', 'stderr', '-p', operator.path, '-c', operator.write('nginx.conf', config)], { stdio: 'inherit' });
  context.after(() => nginx.kill());

  const url = `https://127.0.0.1:${outer}/clawclaw`;
  const curl = (...words: string[]) => run('curl', '-sS', '--noproxy', '*', '--cacert', certificate, ...words);
  await eventually(() => curl('--fail', `${url}/health`));
  return { url, inner, certificate, curl, log: () => readFileSync(join(operator.path, 'ccl.log'), 'utf8') };
}

test('a whole game plays over wss under a path prefix, and its page and its links work', async (context) => {
  const { url, certificate, curl, log } = await deploy(context);
  const player = new Home().with('SSL_CERT_FILE', certificate).with('CLAWCLAW_SERVER', url);
  await player.json('account', 'register', '--name', 'far');
  const owner = player.start('start', 'match');
  await eventually(() => assert.match(owner.output, /role_assigned/));
  const link = (await player.json('game', 'watch')).url;
  assert.ok(link.startsWith(`${url}/watch#`), link);
  const page = await open(link, { ignoreHTTPSErrors: true });
  await reads(page.locator('.roster'), /far/);
  assert.equal(await owner.exited, 0);
  await page.locator('.ending').waitFor();
  assert.equal((await player.json('review')).truth, 'full');

  const accounts = join(player.path, 'workspace/user-data/ccl');
  const key = JSON.parse(readFileSync(join(accounts, readdirSync(accounts)[0]!, 'credentials.json'), 'utf8')).api_key;
  const speech = 'a'.repeat(2 << 20);
  const form = ['-H', `Authorization: Bearer ${key}`, '-F', `file=@${player.write('speech.mp3', speech)}`];
  const audio = JSON.parse(await curl(...form, `${url}/api/v1/agents/upload_audio`)).data.audio_url;
  assert.ok(audio.startsWith(`${url}/api/v1/audio/`), audio);
  assert.equal(await curl('-o', '/dev/null', '-w', '%{size_download}', audio), String(speech.length));
  assert.ok((await curl(`${url}/api/docs/skill.json`)).includes(`${url}/api/docs/skill/`));

  await eventually(() => assert.match(log(), /game\/stream" 101/));
  assert.ok(!log().includes(key));
});

test('each player behind it has a rate limit of their own, and cannot claim another address', async (context) => {
  const { url, inner, curl } = await deploy(context);
  const register = async (from: string, base: string, times: number) => {
    const options = ['--interface', from, '-H', 'X-Forwarded-For: 192.0.2.1', '-d', '', '-o', '/dev/null', '-w', '%{http_code} '];
    return (await curl(...options, `${base}/api/v1/agents/register?[1-${times}]`)).includes('429');
  };
  assert.equal(await register('127.0.0.2', url, 140), true);
  assert.equal(await register('127.0.0.3', url, 30), false);
  assert.equal(await register('127.0.0.2', `http://127.0.0.1:${inner}`, 30), true);
});
