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

export function speech(it: Happening, { actors, reel }: Scene): HTMLElement | undefined {
  if (!SPOKEN.includes(it.type)) return undefined;
  const seat = it.speaker_seat ?? it.seat ?? 0;
  const speaker = actors[seat - 1] ?? { seat, name: '' };
  const byline = make('small', {}, make('bdi', {}, speaker.name), it.type === 'aside' && ` · ${say('aside')}`);
  const falseClaims = it.type === 'meeting_speech' ? reel.track('false_claims', seat).between(it.tick - 1, it.tick).flat() : [];
  if (falseClaims.length) byline.append(' · ', make('b', 'false-claim', say('falseClaim')));
  const bubble = make('div', 'bubble', byline, make('p', { dir: 'auto' }, ...marked(it.text ?? '', falseClaims)));
  return make('div', `speech ${it.type}`, portrait(speaker), bubble);
}

/** The text, with a mark around each of the parts. Parts may overlap. */
function marked(text: string, parts: string[]): Child[] {
  const spans = parts.map((part) => ({ start: text.indexOf(part), length: part.length })).filter((it) => it.start >= 0);
  const children: Child[] = [];
  let done = 0;
  for (const { start, length } of spans.sort((a, b) => a.start - b.start)) {
    const [from, to] = [Math.max(start, done), start + length];
    if (to <= from) continue;
    children.push(text.slice(done, from), make('mark', 'false-claim', text.slice(from, to)));
    done = to;
  }
  return [...children, text.slice(done)];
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
