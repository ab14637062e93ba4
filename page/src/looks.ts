// The colours of seats and factions, and the small pictures that stand for a player in text.

import { make } from './dom.ts';
import type { Seat } from './entries.ts';
import { drawCreature } from './map/creatures.ts';
import type { Actor } from './scene.ts';
import { say } from './words.ts';

const COLOURS = [
  '#ff8a65', '#4fc3f7', '#ffd54f', '#f06292', '#7ee081', '#b794f6',
  '#4de1cb', '#ffab40', '#e6edf3', '#8c9eff', '#d4e157', '#d7a98c',
];
const PORTRAIT_PIXELS = 128;

export const INK = '#07131f';
export const DANGER = '#ff5470';
export const FONT = 'Inter, system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif';

export function colourOf(number: number): string {
  return COLOURS[(number - 1) % COLOURS.length] ?? '#8aa4b8';
}

export function factionOf(role = ''): string {
  const factions = [['shrimp', 'lobster'], ['crab', 'crab'], ['neutral', 'neutral']];
  return factions.find(([prefix]) => role.startsWith(prefix!))?.[1] ?? 'unknown';
}

export function badge(seat: Seat | null | undefined): HTMLElement {
  const style = `background: ${colourOf(seat ?? 0)}`;
  return make('b', { className: 'badge', style, title: say('seat', seat ?? '?') }, String(seat ?? '?'));
}

const portraits = new Map<string, string>();

export function portraitUrl(seat: Seat, role?: string): string {
  const key = `${seat} ${role}`;
  if (!portraits.has(key)) {
    const canvas = make('canvas', { width: PORTRAIT_PIXELS, height: PORTRAIT_PIXELS });
    const pen = canvas.getContext('2d')!;
    pen.translate(PORTRAIT_PIXELS / 2, PORTRAIT_PIXELS / 2);
    pen.scale(PORTRAIT_PIXELS / 104, PORTRAIT_PIXELS / 104);
    drawCreature(pen, role, colourOf(seat), false);
    portraits.set(key, canvas.toDataURL());
  }
  return portraits.get(key)!;
}

export function portrait({ seat, role }: Pick<Actor, 'seat' | 'role'>): HTMLElement {
  return make('span', 'portrait', make('img', { src: portraitUrl(seat, role), alt: '' }), badge(seat));
}
