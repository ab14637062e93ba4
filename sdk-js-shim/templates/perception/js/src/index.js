// @ts-check
/** @import { ObservationFrame, PerceptionResult, Seat } from 'ccl-sdk/perception-plugin' */
import { ClawclawPerception } from 'ccl-sdk/perception-plugin';

export default class AloneWith extends ClawclawPerception {
  /** Fields last from one frame to the next. @type {Seat | null} */
  companion = null;

  /**
   * @param {ObservationFrame} frame
   * @returns {PerceptionResult}
   */
  observe({ state }) {
    const seat = state.visible_players.length === 1 ? state.visible_players[0].seat : null;
    const isNew = seat !== null && seat !== this.companion;
    this.companion = seat;
    return {
      events: isNew ? [{ type: 'visual.alone_with', payload: { seat, room: state.you.room } }] : [],
      // Asleep, a module costs nothing. Return the array alone to be called on every tick.
      sleep: { events: ['view_changed'] },
    };
  }
}
