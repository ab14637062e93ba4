interface Timer {
  dueMs: number;
  /** Null for a timer that fires once. */
  readonly intervalMs: number | null;
  readonly callback: () => void;
}

/** Timers on game time. None is due before the next frame, so a chain of them cannot keep a call from ending. */
export class TimerQueue {
  readonly #timers = new Map<number, Timer>();
  #lastId = 0;

  /** Gives an id, from 1. */
  add(callback: () => void, nowMs: number, delayMs: number, repeats = false): number {
    const waitMs = delayMs >= 1 ? Math.round(delayMs) : 1;
    this.#timers.set(++this.#lastId, { dueMs: nowMs + waitMs, intervalMs: repeats ? waitMs : null, callback });
    return this.#lastId;
  }

  remove(id: number): void {
    this.#timers.delete(id);
  }

  /** Infinity if there is no timer. */
  nextDueMs(): number {
    // Even an empty loop would make an iterator, several times a frame.
    if (this.#timers.size === 0) return Infinity;
    let soonest = Infinity;
    for (const { dueMs } of this.#timers.values()) soonest = Math.min(soonest, dueMs);
    return soonest;
  }

  /** Calls those that are due, the earliest first, and yields after each so that Promise callbacks can run. */
  *fire(nowMs: number): Generator<void, void> {
    const due = [...this.#timers].filter(([, timer]) => timer.dueMs <= nowMs);
    for (const [id, timer] of due.sort(([, first], [, second]) => first.dueMs - second.dueMs)) {
      if (!this.#timers.has(id)) continue;
      if (timer.intervalMs === null) {
        this.#timers.delete(id);
      } else {
        // An interval keeps its rhythm, and does not make up for the turns that it missed.
        const turnsMissed = Math.floor((nowMs - timer.dueMs) / timer.intervalMs);
        timer.dueMs += (turnsMissed + 1) * timer.intervalMs;
      }
      timer.callback();
      yield;
    }
  }
}
