// Fuel over the whole game, stacked by module.

import { Slot, make } from '../dom.ts';
import type { Seat } from '../entries.ts';
import { colourOf } from '../looks.ts';
import type { Playback } from '../playback.ts';
import type { Reel } from '../reel.ts';
import { say } from '../words.ts';
import type { Panel } from './panel.ts';

const [WIDTH, HEIGHT] = [720, 128];
const MAX_COLUMNS = 120;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function fuel(playback: Playback): Panel {
  const { reel } = playback;
  const [chart, legend] = [new Slot(make('div', 'chart')), new Slot(make('ul', 'legend'))];
  let modules: string[] = [];
  return {
    node: make('div', 'fuel', chart.node, legend.node),
    show({ tick }) {
      const seat = playback.inspected;
      const track = reel.track('fuel', seat);
      chart.node.style.setProperty('--share', String(tick / (reel.last || 1)));
      chart.show([seat, track.values.length], () => {
        modules = [...new Set(track.values.flatMap(Object.keys))];
        return draw(reel, seat, modules);
      });
      const used = track.between(tick - reel.ticksPerSec, tick).at(-1) ?? {};
      legend.show([seat, used, modules], () =>
        modules.map((module, index) => {
          const swatch = make('i', { style: `background: ${colourOf(index + 1)}` });
          return make('li', {}, swatch, make('span', {}, module), make('b', {}, compact.format(used[module] ?? 0)));
        }),
      );
    },
  };
}

/** A column shows the second of most fuel among its own, so that no spike is averaged away. */
function draw(reel: Reel, seat: Seat, modules: string[]): HTMLElement[] {
  const track = reel.track('fuel', seat);
  const total = (used: Record<string, number>) => Object.values(used).reduce((sum, it) => sum + it, 0);
  const span = Math.ceil((reel.last + 1) / reel.ticksPerSec / MAX_COLUMNS) * reel.ticksPerSec;
  const columns = Array.from({ length: Math.ceil((reel.last + 1) / span) }, (_, index) =>
    track.between(index * span - 1, (index + 1) * span - 1).reduce((a, b) => (total(b) > total(a) ? b : a), {}),
  );
  const [peak, width] = [Math.max(...columns.map(total)), (WIDTH * span) / (reel.last + 1)];
  const canvas = make('canvas', { width: WIDTH, height: HEIGHT, role: 'img', ariaLabel: say('fuel') });
  const pen = canvas.getContext('2d')!;
  for (const [column, used] of columns.entries()) {
    let top = HEIGHT;
    for (const [index, module] of modules.entries()) {
      const height = ((used[module] ?? 0) / (peak || 1)) * HEIGHT;
      pen.fillStyle = colourOf(index + 1);
      pen.fillRect(column * width, (top -= height), width * 0.8, height);
    }
  }
  return [make('h3', {}, say('fuel'), make('span', {}, say('peak', compact.format(peak)))), canvas];
}
