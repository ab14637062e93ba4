// Where a reel comes from: the page's own file, or the server.

import type { Entry } from './entries.ts';
import { Reel } from './reel.ts';

const POLL_MS = 250;
const RETRY_MS = 2000;
const REPLY_TIMEOUT_MS = 15_000;

interface Footage {
  game_id: string | null;
  is_over: boolean;
  has_left?: boolean;
  /** How many of the inspector's entries have come. Only an Owner's page has them. */
  inspected?: number;
  reel: string | null;
  after: number;
  more: boolean;
  entries: Entry[];
}

export type Report =
  | { status: 'waiting' | 'refused' | 'unreachable' }
  | { status: 'playing' | 'left' | 'over'; reel: Reel; game: string; hasGrown: boolean };

export async function unpack(base64: string): Promise<Reel> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Reel().add(await new Response(json).json());
}

/** Follows the token's account from game to game, until the token is refused. */
export async function watch(token: string, report: (report: Report) => void): Promise<void> {
  let [reel, place] = [new Reel(), { reel: '', after: '0', inspected: '0' }];
  for (;;) {
    const footage = await ask(token, place).catch(() => 'unreachable' as const);
    if (footage === 'refused') return report({ status: footage });
    if (footage === 'unreachable') report({ status: footage });
    else if (!footage.reel || !footage.game_id) report({ status: 'waiting' });
    else {
      if (footage.reel !== place.reel) reel = new Reel();
      place = { reel: footage.reel, after: String(footage.after), inspected: String(footage.inspected ?? 0) };
      reel.add(footage.entries);
      if (footage.more) continue;
      const status = footage.is_over ? 'over' : footage.has_left ? 'left' : 'playing';
      const hasGrown = footage.entries.length > 0;
      report(reel.setup ? { status, reel, game: footage.game_id, hasGrown } : { status: 'waiting' });
    }
    await new Promise((resolve) => setTimeout(resolve, footage === 'unreachable' ? RETRY_MS : POLL_MS));
  }
}

async function ask(token: string, place: Record<string, string>): Promise<Footage | 'refused' | 'unreachable'> {
  // Relative, since a proxy may put the arena below a path.
  const reply = await fetch(`api/v1/spectate/reel?${new URLSearchParams(place)}`, {
    headers: { Authorization: `Bearer ${encodeURIComponent(token)}` },
    cache: 'no-store',
    signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
  });
  if (reply.status === 401) return 'refused';
  return reply.ok ? (await reply.json()).data : 'unreachable';
}
