// What the player has seen and heard. Its loops run beside the plan, so nothing is missed while that waits.

import { distance } from 'ccl-sdk/behavior-plugin';
import type { Bot, Claim, GameEvent, Point, Seat } from 'ccl-sdk/behavior-plugin';

/** How often it looks around: with company while kills are ready, and at other times. */
const ALERT_GLANCE_SECS = 0.2;
const CALM_GLANCE_SECS = 1;
/** It is on guard from this long before kills are ready. */
const GUARD_AHEAD_SECS = 2;
/** Enough to reach back to the start of a meeting of twelve. */
const MAX_RECALLED_EVENTS = 96;

export interface Glimpse extends Point {
  secs: number;
}

/** From one meeting to the next. */
export interface Round {
  /** When kills are first ready. */
  armedSecs: number;
  living: Seat[];
  tracks: Map<Seat, Glimpse[]>;
  kills: { killer: Seat; victim: Seat }[];
  /** The kills that were only heard, and where the player stood. */
  noises: Glimpse[];
}

export interface Meeting {
  round: Round;
  secs: number;
  reporter: Seat;
  victim: Seat;
  scene: Point & { room: string };
  living: Seat[];
  speeches: { speaker: Seat; claims: Claim[] }[];
}

export class Memory {
  /** The player and its teammates. */
  team: Seat[] = [];
  round: Round;
  meeting: Meeting | null = null;
  isOctopusTime = false;
  private readonly bot: Bot<unknown>;
  private readonly onMeetingEnd: (meeting: Meeting) => void;

  constructor(bot: Bot<unknown>, onMeetingEnd: (meeting: Meeting) => void) {
    this.bot = bot;
    this.onMeetingEnd = onMeetingEnd;
    this.round = this.newRound(0);
  }

  get secs(): number {
    return this.bot.state.time_ms / 1000;
  }

  get isOnGuard(): boolean {
    return this.secs >= this.round.armedSecs - GUARD_AHEAD_SECS;
  }

  /** How a player in view moved between the last two looks, or null if they have only just appeared. */
  lastStep(seat: Seat): Point | null {
    const [before, now] = this.round.tracks.get(seat)?.slice(-2) ?? [];
    if (!now || now.secs - before.secs > CALM_GLANCE_SECS * 1.5) return null;
    return { x: now.x - before.x, y: now.y - before.y };
  }

  isStanding(seat: Seat): boolean {
    const step = this.lastStep(seat);
    return step !== null && distance(step, { x: 0, y: 0 }) < 1;
  }

  startWatching(): void {
    this.team = [this.bot.state.you.seat, ...this.bot.api.teammates()];
    void this.keepListening();
    void this.keepLooking();
    // Started in the middle of a meeting, it reads what it missed. This frame's events are still to come.
    const coming = this.bot.input.events[0]?.id ?? Infinity;
    const missed = this.bot.api.recentEvents(MAX_RECALLED_EVENTS).filter(({ id }) => id < coming);
    const start = missed.findLastIndex(({ type }) => type === 'meeting_start');
    if (this.bot.state.meeting && start >= 0) missed.slice(start).forEach((event) => this.note(event));
  }

  private async keepListening(): Promise<never> {
    const sights = ['view_changed', 'kill', 'noise', 'octopus_time_start', 'crab_teammates'] as const;
    for (;;) this.note(await this.bot.event('meeting_start', 'meeting_speech', 'meeting_ended', ...sights));
  }

  private async keepLooking(): Promise<never> {
    for (;;) {
      this.look();
      const isAlert = this.isOnGuard && this.bot.state.visible_players.length > 0;
      await this.bot.sleep(isAlert ? ALERT_GLANCE_SECS : CALM_GLANCE_SECS);
    }
  }

  private look(): void {
    if (this.bot.state.phase !== 'wandering') return;
    const { secs } = this;
    for (const { seat, x, y } of this.bot.state.visible_players) {
      const track = this.round.tracks.get(seat) ?? [];
      if (track.at(-1)?.secs !== secs) track.push({ x, y, secs });
      this.round.tracks.set(seat, track);
    }
  }

  private note(event: GameEvent): void {
    const { api, state } = this.bot;
    switch (event.type) {
      case 'view_changed':
        return this.look();
      case 'kill':
        this.round.kills.push({ killer: event.payload.killer_seat, victim: event.payload.victim_seat });
        return;
      case 'noise':
        this.round.noises.push({ x: state.you.x, y: state.you.y, secs: this.secs });
        return;
      case 'crab_teammates':
        this.team = [state.you.seat, ...api.teammates()];
        return;
      case 'octopus_time_start':
        this.isOctopusTime = true;
        return;
      case 'meeting_start': {
        const { reporter_seat: reporter, victim_seat: victim, dead_seats, x, y, room } = event.payload;
        const living = this.round.living.filter((seat) => seat !== victim && !dead_seats.includes(seat));
        const { round, secs } = this;
        this.meeting = { round, secs, reporter, victim, scene: { x, y, room }, living, speeches: [] };
        return;
      }
      case 'meeting_speech': {
        const { speaker_seat: speaker, text } = event.payload;
        if (speaker !== state.you.seat) this.meeting?.speeches.push({ speaker, claims: api.readClaims(text, speaker) });
        return;
      }
      case 'meeting_ended':
        if (this.meeting) this.onMeetingEnd(this.meeting);
        this.meeting = null;
        this.round = this.newRound(this.secs);
    }
  }

  private newRound(startSecs: number): Round {
    const { api } = this.bot;
    const living = api.players().flatMap(({ seat, is_alive }) => (is_alive ? [seat] : []));
    return { armedSecs: startSecs + api.rule('kill_cooldown_secs'), living, tracks: new Map(), kills: [], noises: [] };
  }
}
