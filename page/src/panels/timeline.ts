import { Slot, clock, make, press } from '../dom.ts';
import { type Playback, SPEEDS } from '../playback.ts';
import type { Happening } from '../reel.ts';
import { say } from '../words.ts';
import type { Panel } from './panel.ts';
import { sentence } from './telling.ts';

/** A meeting is marked where it ends, since all of it can be read there. */
const MARKED = ['kill', 'emergency_started', 'meeting_ended'];

export function landmarks({ reel, view }: Playback): Happening[] {
  return reel.story(view).values.filter((it) => MARKED.includes(it.type));
}

/** A mark stands at its tick, or as near as leaves room for the others of its row. */
function placeOf(mark: Happening, row: Happening[]): string {
  const index = row.indexOf(mark);
  const earlier = row.slice(0, index + 1).map(({ tick }, at) => `100% * ${tick} / var(--last) + ${index - at} * var(--mark)`);
  return `min(max(${earlier.join(', ')}), 100% - ${row.length - 1 - index} * var(--mark))`;
}

export function timeline(playback: Playback): Panel {
  const { reel } = playback;
  const toggle = make('button', { className: 'toggle', onclick: () => playback.toggle() });
  const slider = make('input', { type: 'range', ariaLabel: say('timeline') });
  slider.addEventListener('input', () => playback.seek(slider.valueAsNumber));
  const speeds = SPEEDS.map((it) => make('option', { value: String(it) }, `${it}×`));
  const speed = make('select', { className: 'pill', ariaLabel: say('speed') }, ...speeds);
  speed.addEventListener('change', () => (playback.speed = Number(speed.value)));
  const live = make('button', { className: 'pill', onclick: () => playback.follow() }, say('live'));
  const [marks, time] = [new Slot(make('div', 'landmarks')), new Slot(make('output', 'clock'))];
  const scrubber = make('div', 'scrubber', marks.node, slider);
  const keys = make('small', 'keys', say('keys'));

  const mark = (it: Happening, _: number, all: Happening[]) => {
    const title = `${clock(it.tick / reel.ticksPerSec)} ${make('span', {}, ...sentence(it)).textContent}`;
    const style = `left: ${placeOf(it, all.filter(({ type }) => type === it.type))}`;
    return make('button', { className: it.type, style, title, ariaLabel: title, onclick: () => playback.seek(it.tick) });
  };
  return {
    node: make('div', 'timeline', toggle, time.node, scrubber, speed, live, keys),
    show({ tick, view }) {
      const [now, whole] = [tick, reel.last].map((it) => clock(it / reel.ticksPerSec));
      toggle.ariaLabel = say(playback.isPlaying ? 'pause' : 'play');
      toggle.classList.toggle('playing', playback.isPlaying);
      Object.assign(slider, { max: reel.last, value: Math.floor(tick), ariaValueText: now });
      scrubber.style.cssText = `--now: ${tick}; --last: ${reel.last || 1}`;
      if (speed.value !== String(playback.speed)) speed.value = String(playback.speed);
      live.hidden = !playback.isLive;
      press(live, playback.isFollowing);
      time.show([now, whole], () => [make('b', {}, now), ` / ${whole}`]);
      marks.show([view, reel.story(view).values.length], () => landmarks(playback).map(mark));
    },
  };
}
