// Events in words.

import { type Child, make } from '../dom.ts';
import { type Seat, WORLD } from '../entries.ts';
import { badge, portrait } from '../looks.ts';
import type { Happening } from '../reel.ts';
import type { Scene } from '../scene.ts';
import { phrase, say, term } from '../words.ts';

const SPOKEN = ['aside', 'wandering_speech', 'meeting_speech'];
const UNTOLD = ['vote', 'vote_cast', 'crab_teammates', 'octopus_time_win'];

export function isTold({ type }: Happening, view: Seat): boolean {
  return !UNTOLD.includes(type) && (type !== 'task_completed' && type !== 'you_died' || view !== WORLD);
}

export function speech(it: Happening, { actors }: Scene): HTMLElement | undefined {
  if (!SPOKEN.includes(it.type)) return undefined;
  const seat = it.speaker_seat ?? it.seat ?? 0;
  const speaker = actors[seat - 1] ?? { seat, name: '' };
  const byline = make('small', {}, make('bdi', {}, speaker.name), it.type === 'aside' && ` · ${say('aside')}`);
  const bubble = make('div', 'bubble', byline, make('p', { dir: 'auto' }, it.text));
  return make('div', `speech ${it.type}`, portrait(speaker), bubble);
}

export function sentence(it: Happening): Child[] {
  switch (it.type) {
    case 'kill':
      return phrase('kill', badge(it.killer_seat), badge(it.victim_seat), term(it.room));
    case 'you_died':
      return phrase(it.killer_seat ? 'killedBy' : 'died', badge(it.seat), badge(it.killer_seat));
    case 'backfired':
    case 'forfeit':
    case 'noise':
      return phrase(it.type, badge(it.seat));
    case 'task_completed':
      return phrase('taskDone', badge(it.seat));
    case 'task_sabotaged':
      return phrase('sabotage', badge(it.seat));
    case 'emergency_started':
      return phrase('alarm', term(it.room));
    case 'emergency_resolved':
      return phrase('repaired');
    case 'meeting_start':
      return phrase('report', badge(it.reporter_seat), badge(it.victim_seat), term(it.room));
    case 'meeting_ended':
      return phrase(it.exiled_seat ? 'exiled' : 'nobodyExiled', badge(it.exiled_seat));
    case 'win_blocked_by_octopus':
      return phrase('blocked');
    case 'octopus_time_start':
      return phrase('octopusTime');
    case 'game_over':
      return [term(`won_${it.winner}`)];
    default:
      return [term(it.type)];
  }
}

/** A bar for each target, with its voters where the view knows them. */
export function tally(end: Happening, told: Happening[]): HTMLElement {
  const before = told.slice(0, told.indexOf(end));
  const began = before.findLast((it) => it.type === 'meeting_start')?.tick ?? 0;
  const votes = told.filter((it) => it.type === 'vote' && it.tick >= began && it.tick <= end.tick);
  const counts = Object.entries(end.tally_seats ?? {}).sort(([, a], [, b]) => b - a);
  const rows = counts.map(([target, count]) => {
    const voters = votes.filter((it) => String(it.target_seat ?? 'skip') === target);
    const ballots = voters.length ? voters.map((it) => badge(it.voter_seat)) : [];
    const bar = make('span', { className: 'bar', style: `min-width: ${(count / counts[0]![1]) * 75}%` }, ...ballots);
    const name = target === 'skip' ? say('skip') : badge(Number(target));
    return make('div', {}, make('span', 'target', name), make('span', 'lane', bar, make('b', {}, String(count))));
  });
  return make('div', 'tally', ...rows);
}
