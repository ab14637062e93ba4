import type { EventOf, GameEvent } from '../events.ts';
import type { ObservationFrame } from '../frame.ts';
import { LazyEvent } from './event.ts';
import { At, Width } from './layout.ts';
import { nameOf, symbols } from './names.ts';
import { LazyState } from './state.ts';

export class LazyFrame implements ObservationFrame {
  declare readonly state: LazyState;
  declare private readonly numbers: Float64Array;
  declare private decoded?: GameEvent[];

  /** The engine copies each frame into a buffer of its own, so the view stays good after the call. */
  constructor(bytes: Uint8Array) {
    this.state = new LazyState((this.numbers = new Float64Array(bytes.buffer)));
  }

  get events(): GameEvent[] {
    return (this.decoded ??= readEvents(this.numbers, null) as GameEvent[]);
  }

  get events_left_out(): number {
    return this.numbers[At.EventsLeftOut];
  }

  eventsOfType<Type extends string>(type: Type): EventOf<Type>[] {
    return readEvents(this.numbers, type) as unknown as EventOf<Type>[];
  }

  toJSON(): object {
    return { state: this.state, events: this.events, events_left_out: this.events_left_out };
  }
}

function readEvents(n: Float64Array, only: string | null): LazyEvent[] {
  const events: LazyEvent[] = [];
  const first = (At.Rows + (n[At.PlayerCount] + n[At.BodyCount]) * Width.Sighting + n[At.TaskCount] * Width.Task) | 0;
  for (let at = first, end = (first + n[At.EventCount] * Width.Event) | 0; at < end; at += Width.Event) {
    const type = symbols[n[at + 1] | 0] ?? nameOf(n[at + 1]);
    if (only !== null && type !== only) continue;
    const actor = n[at + 3] | 0;
    const target = n[at + 4] | 0;
    events.push(new LazyEvent(n[at], type, n[at + 2], actor < 0 ? null : actor, target < 0 ? null : target));
  }
  return events;
}
