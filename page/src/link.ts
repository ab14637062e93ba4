// The address's fragment, which keeps a replay's moment and view so that a link can point at them.

import type { Playback } from './playback.ts';
import { language } from './words.ts';

/** Browsers refuse a page that rewrites its address much more often. */
const SAVE_EVERY_MS = 500;

export const link = new URLSearchParams(location.hash.slice(1));

export function keepInLink(playback: Playback): void {
  playback.show(Number(link.get('view') ?? playback.view));
  if (link.get('tab') === 'modules') playback.tab = 'modules';
  const tick = Number.parseInt(link.get('tick') ?? '');
  if (tick >= 0) playback.seek(tick);
  playback.isPlaying = !(tick >= 0 || matchMedia('(prefers-reduced-motion: reduce)').matches);

  setInterval(() => {
    const { tick, view, tab, isPlaying, reel } = playback;
    const lang = language.isChinese ? 'zh' : 'en';
    const isAtRest = !isPlaying && tick < reel.last;
    const fragment = isAtRest ? `#tick=${Math.floor(tick)}&view=${view}&tab=${tab}&lang=${lang}` : '';
    if (fragment !== location.hash) history.replaceState(null, '', location.href.split('#')[0] + fragment);
  }, SAVE_EVERY_MS);
}
