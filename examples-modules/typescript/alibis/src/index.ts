import { ClawclawPerception } from 'ccl-sdk/perception-plugin';
import type {
  ObservationFrame,
  PerceptionReadApi,
  PerceptionResult,
  Seat,
  VisualEvent,
} from 'ccl-sdk/perception-plugin';

export default class Alibis extends ClawclawPerception {
  /** For each seat in view, the game time since which it has been, without a break. */
  private watchedSince = new Map<Seat, number>();
  /** Seen to kill in this round. Being watched does not clear them. */
  private readonly killers = new Set<Seat | null>();
  /** Everyone is seen at a meeting, so no victim has been unseen for longer than since then. */
  private roundStartMs = 0;

  observe(frame: ObservationFrame, api: PerceptionReadApi): PerceptionResult {
    const { phase, time_ms, visible_players } = frame.state;
    const events: VisualEvent[] = [];
    for (const { type, actor, target } of frame.events) {
      if (type === 'kill') this.killers.add(actor);
      if (type === 'meeting_start' && target !== null) events.push(this.alibis(target, time_ms, api));
      if (type === 'meeting_ended') {
        this.roundStartMs = time_ms;
        this.killers.clear();
      }
    }
    const watched = phase === 'wandering' ? visible_players : [];
    this.watchedSince = new Map(watched.map(({ seat }) => [seat, this.watchedSince.get(seat) ?? time_ms]));
    return { events, sleep: { events: ['view_changed', 'kill', 'meeting_start', 'meeting_ended'] } };
  }

  private alibis(victim: Seat, nowMs: number, api: PerceptionReadApi): VisualEvent {
    const aliveAtMs = Math.max(api.lastSeen(victim)?.time_ms ?? 0, this.roundStartMs);
    const cleared = [...this.watchedSince].filter(([seat, since]) => since <= aliveAtMs && !this.killers.has(seat));
    return {
      type: 'visual.alibis',
      payload: { victim_seat: victim, cleared: cleared.map(([seat]) => seat), unseen_secs: (nowMs - aliveAtMs) / 1000 },
    };
  }
}
