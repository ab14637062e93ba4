// One moment, as one view knows it.

import { type Seat, type Spot, WORLD } from './entries.ts';
import type { Playback } from './playback.ts';
import type { Happening, Reel } from './reel.ts';

export interface Actor {
  seat: Seat;
  name: string;
  role?: string;
  isDead: boolean;
  /** Only while in view, as is `body`. */
  at?: Spot;
  body?: Spot;
  isWorking: boolean;
  isMoving: boolean;
  facesLeft: boolean;
}

export interface Scene {
  reel: Reel;
  tick: number;
  view: Seat;
  actors: Actor[];
  /** The view's story so far. */
  told: Happening[];
  /** More of this tick is yet to be told. */
  isHalfTold: boolean;
  /** From its start, and for the tick in which it ends too. */
  meeting?: Happening[];
  ending?: Happening;
}

/** Farther than this many steps in one tick is a return to the start, and is not drawn as a walk. */
const MAX_STEPS_PER_TICK = 3;

export function sceneAt({ reel, tick, view, withheld }: Playback): Scene {
  const told = reel.story(view).between(-1, tick);
  const isHalfTold = withheld !== undefined && told.includes(withheld);
  if (isHalfTold) told.length = told.indexOf(withheld);
  const ending = told.findLast((it) => it.type === 'game_over');
  const dead = new Set(told.flatMap((it) => deathsIn(it)));
  const teammates = told.find((it) => it.type === 'crab_teammates')?.teammates_seats ?? [];
  const sees = reel.track('sees', view).at(tick);
  const roleOf = (seat: Seat) => reel.track('role', seat).at(tick);
  const isBlind = view !== WORLD && !reel.track('at', view).at(tick);

  const actors = reel.seats.map((seat): Actor => {
    const isKnown = view === WORLD || view === seat;
    const isSeen = (seats?: Seat[]) => isKnown || (!isBlind && seats?.includes(seat));
    const walk = walkOf(reel, seat, tick);
    const body = isSeen(sees?.bodies) ? (reel.track('body', seat).at(tick) ?? undefined) : undefined;
    const revealed = ending?.roles?.find((it) => it.seat === seat)?.role;
    return {
      ...walk,
      seat,
      name: reel.setup.names[seat - 1]!,
      role: isKnown ? roleOf(seat) : (revealed ?? (teammates.includes(seat) ? roleOf(view) : undefined)),
      isDead: isKnown ? !walk.at : dead.has(seat) || body !== undefined,
      at: isSeen(sees?.players) ? walk.at : undefined,
      body,
      isWorking: isKnown && reel.track('working', seat).at(tick) === true,
    };
  });
  return { reel, tick, view, actors, told, isHalfTold, ending, meeting: meetingIn(told, Math.floor(tick)) };
}

/** What was told in the last so many seconds. A meeting's end wipes what came before it. */
export function lately({ reel, view, tick }: Scene, secs: number): Happening[] {
  const events = reel.story(view).between(tick - secs * reel.ticksPerSec, tick);
  const wipe = events.findLastIndex((it) => it.type === 'meeting_ended');
  return events.slice(Math.max(0, wipe));
}

function deathsIn(event: Happening): (Seat | null | undefined)[] {
  return [event.victim_seat, event.exiled_seat, ...(event.dead_seats ?? [])];
}

function walkOf(reel: Reel, seat: Seat, tick: number) {
  const track = reel.track('at', seat);
  const [before, here, next] = [track.values[track.countAt(tick) - 2], track.at(tick), track.at(tick + 1)];
  if (!here) return { at: undefined, isMoving: false, facesLeft: false };
  const step = next ? Math.hypot(next[0] - here[0], next[1] - here[1]) : 0;
  const isMoving = step > 0 && step <= (MAX_STEPS_PER_TICK * reel.setup.ranges.speed) / reel.ticksPerSec;
  const [to, share] = [isMoving ? next! : here, tick % 1];
  const at: Spot = [here[0] + (to[0] - here[0]) * share, here[1] + (to[1] - here[1]) * share];
  return { at, isMoving, facesLeft: !!before && here[0] < before[0] };
}

function meetingIn(told: Happening[], tick: number): Happening[] | undefined {
  const start = told.findLastIndex((it) => it.type === 'meeting_start');
  const events = told.slice(start);
  const end = events.find((it) => it.type === 'meeting_ended' || it.type === 'game_over');
  return start < 0 || (end && end.tick < tick) ? undefined : events;
}
