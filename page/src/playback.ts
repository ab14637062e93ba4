// Which moment is shown, and from whose eyes.

import { type Seat, WORLD } from './entries.ts';
import type { Happening, Reel } from './reel.ts';

export const SPEEDS = [0.5, 1, 2, 4, 8, 16];

/** Bots hold a whole meeting in a second, so a replay stops for people to read. */
const LINGER_SECS = new Map([
  ['kill', 0.6],
  ['meeting_start', 1],
  ['meeting_speech', 1],
  ['meeting_ended', 3],
]);
const CHARS_READ_PER_SEC = 45;
/** A live game is shown this far behind, so that it moves evenly between the server's replies. */
const LIVE_LAG_SECS = 0.6;
const MAX_LIVE_LAG_SECS = 60;

export class Playback {
  tick: number;
  view: Seat;
  /** Whose modules the inspector shows. */
  inspected: Seat;
  isPlaying = true;
  /** It keeps to the newest moment of a live game. */
  isFollowing: boolean;
  speed = 1;
  isZoomed = false;
  /** The reader has put the result away, to see what lies behind it. */
  isResultClosed = false;
  /** Why a game that is still under way shows nothing new. */
  interruption?: 'left' | 'offline';
  tab: 'story' | 'modules' = 'story';
  /** This tick's events that are still to be dwelt on, and how long the first has had. */
  private lingering: Happening[] = [];
  private lingeredSecs = 0;
  private ticksPerSec = 0;

  constructor(
    readonly reel: Reel,
    public isLive: boolean,
    /** The server's name for the game. A file has none. */
    readonly game: string | null,
  ) {
    this.inspected = reel.own ?? reel.focus ?? 1;
    this.view = reel.setup.everything && !reel.focus ? WORLD : this.inspected;
    this.isFollowing = isLive;
    this.tick = isLive ? reel.last : reel.first;
  }

  /** The story is told up to this event, so that a tick's speeches come one by one. */
  get withheld(): Happening | undefined {
    return this.lingering[1];
  }

  canShow(view: Seat): boolean {
    const { setup, seats, own } = this.reel;
    return setup.everything ? view === WORLD || seats.includes(view) : view === own;
  }

  show(view: Seat): void {
    if (!this.canShow(view)) return;
    [this.view, this.lingering] = [view, []];
    if (view !== WORLD) this.inspected = view;
  }

  seek(tick: number): void {
    this.tick = Math.min(Math.max(tick, this.reel.first), this.reel.last);
    [this.isFollowing, this.lingering] = [false, []];
  }

  toggle(): void {
    this.isPlaying = !this.isPlaying;
    this.isFollowing = false;
    // A seek would skip the rest of this tick's speeches.
    if (this.isPlaying && !this.isLive && this.tick >= this.reel.last && !this.withheld) this.seek(0);
  }

  follow(): void {
    this.seek(this.reel.last);
    this.isPlaying = this.isFollowing = true;
  }

  changeSpeed(steps: number): void {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + steps] ?? this.speed;
  }

  advance(secs: number): void {
    if (!this.isPlaying) return;
    if (this.isFollowing) this.chase(secs);
    else if (this.lingering[0]) this.linger(this.lingering[0], secs);
    else this.play(secs);
    if (this.tick < this.reel.last || this.withheld) return;
    [this.isPlaying, this.isFollowing] = [this.isLive, this.isLive];
  }

  private play(secs: number): void {
    const goal = Math.min(this.reel.last, this.tick + secs * this.speed * this.reel.ticksPerSec);
    const passed = this.reel.story(this.view).between(this.tick, goal);
    const stops = passed.filter((it) => LINGER_SECS.has(it.type) || it.type === 'game_over');
    this.tick = stops[0]?.tick ?? goal;
    [this.lingering, this.lingeredSecs] = [stops.filter((it) => it.tick === this.tick), 0];
  }

  private linger({ type, text = '' }: Happening, secs: number): void {
    this.lingeredSecs += secs * this.speed;
    if (this.lingeredSecs < (LINGER_SECS.get(type) ?? 0) + text.length / CHARS_READ_PER_SEC) return;
    [this.lingering, this.lingeredSecs] = [this.lingering.slice(1), 0];
  }

  /** The server's speed is not known, so the pace settles on whatever keeps the lag steady. */
  private chase(secs: number): void {
    const behind = this.reel.last - this.tick;
    this.ticksPerSec += (behind / LIVE_LAG_SECS - this.ticksPerSec) * Math.min(1, secs * 5);
    const isFarBehind = behind > MAX_LIVE_LAG_SECS * this.reel.ticksPerSec;
    const step = isFarBehind ? behind : Math.max(this.ticksPerSec, 1) * secs;
    this.tick = Math.min(this.reel.last, this.tick + step);
  }
}
