import { ClawclawPerception } from 'ccl-sdk/perception-plugin';
import type { ObservationFrame, PerceptionResult, Seat, VisualEvent } from 'ccl-sdk/perception-plugin';

export default class AloneWith extends ClawclawPerception {
  // Fields last from one frame to the next.
  companion: Seat | null = null;

  observe({ state }: ObservationFrame): PerceptionResult {
    const seat = state.visible_players.length === 1 ? state.visible_players[0].seat : null;
    const events: VisualEvent[] = [];
    if (seat !== null && seat !== this.companion)
      events.push({ type: 'visual.alone_with', payload: { seat, room: state.you.room } });
    this.companion = seat;
    // Asleep, a module costs nothing. Return the array alone to be called on every tick.
    return { events, sleep: { events: ['view_changed'] } };
  }
}
