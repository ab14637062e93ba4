import { Slot, clock, make } from '../dom.ts';
import type { Playback } from '../playback.ts';
import { say } from '../words.ts';
import type { Panel } from './panel.ts';
import { isTold, sentence, speech, tally } from './telling.ts';

/** More would slow playback, so the reader asks for them. No other line is left out. */
const MAX_SPEECHES = 300;

export function story(playback: Playback): Panel {
  const list = new Slot(make('ol', { className: 'story scrolls', tabIndex: 0, ariaLabel: say('story') }));
  let maxSpeeches = MAX_SPEECHES;
  const onclick = () => (maxSpeeches = Infinity);
  return {
    node: list.node,
    show(scene) {
      const told = scene.told.filter((it) => isTold(it, scene.view));
      list.showLatest([scene.view, told.length, maxSpeeches], () => {
        const dropped = new Set(told.filter((it) => it.text !== undefined).slice(0, -maxSpeeches));
        const lines = told.filter((it) => !dropped.has(it)).map((it) => {
          const words = speech(it, scene) ?? make('div', 'sentence', ...sentence(it));
          const votes = it.type === 'meeting_ended' && tally(it, scene.told);
          return make('li', it.type, timeButton(playback, it.tick), make('div', {}, words, votes));
        });
        const more = make('button', { className: 'pill', onclick }, say('earlierSpeeches', dropped.size));
        if (dropped.size) lines.unshift(make('li', 'hint', more));
        return lines.length ? lines : [make('li', 'hint', say('quiet'))];
      });
    },
  };
}

export function timeButton(playback: Playback, tick: number): HTMLElement {
  const onclick = () => playback.seek(tick);
  return make('button', { className: 'time', onclick, title: `tick ${tick}` }, clock(tick / playback.reel.ticksPerSec));
}
