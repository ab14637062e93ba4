// Bundles the page into the one file that ccl carries. Run it with `npm run build:page`.

import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const path = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export const BUILT = path('built/page.html');

async function bundle(entry: string): Promise<string> {
  const target = ['chrome111', 'firefox113', 'safari16.4'];
  const built = await build({ entryPoints: [path(entry)], bundle: true, minify: true, write: false, target });
  return built.outputFiles.map((file) => file.text.trim()).join('');
}

export async function buildPage(): Promise<string> {
  const [script, style] = await Promise.all([bundle('src/main.ts'), bundle('style/main.css')]);
  const digest = createHash('sha256').update(script).digest('base64');
  return (await readFile(path('page.html'), 'utf8'))
    .replace('{digest}', digest)
    .replace('<style>', (tag) => tag + style)
    .replace('<script>', (tag) => tag + script);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await writeFile(BUILT, await buildPage());
