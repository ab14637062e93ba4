import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SDK = fileURLToPath(new URL('../..', import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'ccl-sdk-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds these files. Its path has a space and Chinese in it. */
export function project(files: Record<string, string>): string {
  const root = mkdtempSync(join(scratch, '龙虾 module '));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}
