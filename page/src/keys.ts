import { landmarks } from './panels/timeline.ts';
import type { Playback } from './playback.ts';

const JUMP_SECS = 5;

export function onKey(event: KeyboardEvent, playback: Playback): void {
  const target = event.target;
  const isTheirs = target instanceof HTMLSelectElement && !/^[\w ,.[\]+=-]$/.test(event.key);
  // Space presses a button that was reached by keyboard.
  const isPress = event.key === ' ' && target instanceof HTMLButtonElement;
  const act = commands(playback).get(event.key);
  if (!act || isTheirs || isPress || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
}

function commands(playback: Playback): Map<string, () => void> {
  const { reel, tick, view } = playback;
  const step = (ticks: number) => {
    playback.seek(Math.floor(tick) + ticks);
    playback.isPlaying = false;
  };
  const views = reel.seats.length + 1;
  const digits = Array.from({ length: 10 }, (_, digit) => [digit, () => playback.show(digit)]);
  return new Map(
    Object.entries({
      ...Object.fromEntries(digits),
      ' ': () => playback.toggle(),
      ArrowLeft: () => playback.seek(tick - JUMP_SECS * reel.ticksPerSec),
      ArrowRight: () => playback.seek(tick + JUMP_SECS * reel.ticksPerSec),
      ',': () => step(-1),
      '.': () => step(1),
      '[': () => playback.seek(landmarks(playback).findLast((it) => it.tick < Math.floor(tick))?.tick ?? 0),
      ']': () => playback.seek(landmarks(playback).find((it) => it.tick > tick)?.tick ?? reel.last),
      Home: () => playback.seek(0),
      End: () => playback.seek(reel.last),
      '-': () => playback.changeSpeed(-1),
      '+': () => playback.changeSpeed(1),
      '=': () => playback.changeSpeed(1),
      v: () => playback.show((view + 1) % views),
      z: () => (playback.isZoomed = !playback.isZoomed),
      m: () => (playback.tab = playback.tab === 'story' ? 'modules' : 'story'),
    }),
  );
}
