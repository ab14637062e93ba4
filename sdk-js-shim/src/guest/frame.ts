import type { EventOf, GameEvent } from '../events.ts';
import type { ObservationFrame } from '../frame.ts';
import { objectMaker, Read, rowReader } from './engine.ts';
import { LazyEvent } from './event.ts';
import { EventAt, HeaderAt } from './layout.ts';
import { SYMBOL } from './names.ts';
import type { LazyState } from './state.ts';

const readEvents = rowReader<LazyEvent>(LazyEvent.prototype, EventAt.Width, [
  { name: 'id', at: EventAt.Id },
  { name: 'type', at: EventAt.Type, ...SYMBOL },
  { name: 'tick', at: EventAt.Tick },
  { name: 'actor', at: EventAt.TheSeatThatActed, read: Read.Optional },
  { name: 'target', at: EventAt.TheSeatActedUpon, read: Read.Optional },
]);

const TYPE_CELL = 1;

/** The engine makes these, which is much cheaper than a constructor. */
export class LazyFrame implements ObservationFrame {
  declare readonly state: LazyState;
  /** The engine copies each frame into a buffer of its own, so this stays good after the call. */
  declare private readonly numbers: Float64Array;
  declare private decoded?: GameEvent[];

  get events(): GameEvent[] {
    const n = this.numbers;
    const count = n[HeaderAt.NumberOfEvents];
    // The events are the frame's last rows.
    return (this.decoded ??= readEvents(n, n.length - count * EventAt.Width, count) as GameEvent[]);
  }

  get events_left_out(): number {
    return this.numbers[HeaderAt.EventsLeftOut];
  }

  eventsOfType<Type extends string>(type: Type): EventOf<Type>[] {
    const n = this.numbers;
    const count = n[HeaderAt.NumberOfEvents];
    if (count === 0) return [];
    return readEvents(n, n.length - count * EventAt.Width, count, TYPE_CELL, type) as unknown as EventOf<Type>[];
  }

  toJSON(): object {
    return { state: this.state, events: this.events, events_left_out: this.events_left_out };
  }
}

/** The first two are the arguments of `newFrame`. */
export const FRAME_FIELDS = [{ name: 'state' }, { name: 'numbers' }, { name: 'decoded' }];
export const newFrame = objectMaker<LazyFrame>(LazyFrame.prototype, FRAME_FIELDS);
