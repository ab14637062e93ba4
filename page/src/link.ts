// The address's fragment, which keeps a replay's moment and view so that a link can point at them.

import { WORLD } from './entries.ts';
import type { Playback } from './playback.ts';
import { language } from './words.ts';

/** Browsers refuse a page that rewrites its address much more often. */
const SAVE_EVERY_MS = 500;

export const link = new URLSearchParams(location.hash.slice(1));

export function keepInLink(playback: Playback, onOpened: () => void): void {
  let saved = location.hash;
  const openPasted = () => {
    if (location.hash === saved) return;
    saved = location.hash;
    open(playback, new URLSearchParams(saved.slice(1)));
    onOpened();
  };
  open(playback, link);
  addEventListener('hashchange', openPasted);
  setInterval(() => {
    // The address may have changed just before its event comes.
    openPasted();
    const fragment = fragmentOf(playback);
    if (fragment !== saved) history.replaceState(null, '', location.href.split('#')[0] + fragment);
    saved = fragment;
  }, SAVE_EVERY_MS);
}

function open(playback: Playback, place: URLSearchParams): void {
  playback.show(Number(place.get('view') ?? playback.view));
  const seat = Number(place.get('seat'));
  if (seat !== WORLD && playback.canShow(seat)) playback.inspected = seat;
  playback.tab = place.get('tab') === 'modules' ? 'modules' : 'story';
  language.isChinese = place.get('lang')?.startsWith('zh') ?? language.isChinese;
  const tick = Number.parseInt(place.get('tick') ?? '');
  if (tick >= 0) playback.seek(tick);
  playback.isPlaying = !(tick >= 0 || matchMedia('(prefers-reduced-motion: reduce)').matches);
}

function fragmentOf({ tick, view, tab, inspected, isPlaying }: Playback): string {
  const seat = view === WORLD && tab === 'modules' ? `&seat=${inspected}` : '';
  const lang = language.isChinese ? 'zh' : 'en';
  return isPlaying ? '' : `#tick=${Math.floor(tick)}&view=${view}&tab=${tab}${seat}&lang=${lang}`;
}
