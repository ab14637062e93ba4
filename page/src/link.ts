// The address's fragment, which keeps the moment and the view, so that a link or a reload comes back to them.

import { WORLD } from './entries.ts';
import type { Playback } from './playback.ts';
import type { Screen } from './screen.ts';
import { language } from './words.ts';

/** Browsers refuse a page that rewrites its address much more often. */
const SAVE_EVERY_MS = 500;

export const link = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export function keepInLink(screen: Screen): void {
  const token = link().get('token');
  let saved = location.hash;
  const openPasted = () => {
    if (location.hash === saved) return;
    saved = location.hash;
    // A new link to the same arena differs only in its fragment, which loads nothing by itself.
    if (link().get('token') !== token) return location.reload();
    if (screen.playback) openLink(screen.playback);
    screen.mount(screen.playback);
  };
  addEventListener('hashchange', openPasted);
  setInterval(() => {
    // The address may have changed just before its event comes.
    openPasted();
    if (!screen.playback || link().get('token') !== token) return;
    const fragment = fragmentOf(screen.playback, token);
    if (fragment !== saved) history.replaceState(null, '', fragment);
    saved = location.hash;
  }, SAVE_EVERY_MS);
}

export function openLink(playback: Playback): void {
  const place = link();
  playback.tab = place.get('tab') === 'modules' ? 'modules' : 'story';
  language.isChinese = place.get('lang')?.startsWith('zh') ?? language.isChinese;
  // A live link goes on to the player's next game, where the moment and the seats mean nothing.
  if ((place.get('game') ?? playback.game) !== playback.game) return;
  playback.show(Number(place.get('view') ?? playback.view));
  const seat = Number(place.get('seat'));
  if (seat !== WORLD && playback.canShow(seat)) playback.inspected = seat;
  const tick = Number.parseInt(place.get('tick') ?? '');
  if (tick >= 0) playback.seek(tick);
  playback.isPlaying = !(tick >= 0 || (!playback.isLive && matchMedia('(prefers-reduced-motion: reduce)').matches));
}

function fragmentOf({ game, tick, view, tab, inspected, isPlaying }: Playback, token: string | null): string {
  const parts = {
    token,
    game,
    tick: isPlaying ? null : Math.floor(tick),
    view,
    tab,
    seat: view === WORLD && tab === 'modules' ? inspected : null,
    lang: language.isChinese ? 'zh' : 'en',
  };
  const given = Object.entries(parts).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
  return `#${new URLSearchParams(given)}`;
}
