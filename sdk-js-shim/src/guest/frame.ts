import type { EventOf, GameEvent } from '../events.ts';
import type { ObservationFrame } from '../frame.ts';
import { LazyEvent } from './event.ts';
import { EventAt, HeaderAt, SightingAt, TaskAt } from './layout.ts';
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
    return this.numbers[HeaderAt.EventsLeftOut];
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
  const sightings = n[HeaderAt.NumberOfPlayers] + n[HeaderAt.NumberOfBodies];
  const first = (HeaderAt.Width + sightings * SightingAt.Width + n[HeaderAt.NumberOfTasks] * TaskAt.Width) | 0;
  const end = (first + n[HeaderAt.NumberOfEvents] * EventAt.Width) | 0;
  for (let at = first; at < end; at += EventAt.Width) {
    const type = symbols[n[at + EventAt.Type] | 0] ?? nameOf(n[at + EventAt.Type]);
    if (only !== null && type !== only) continue;
    const actor = n[at + EventAt.TheSeatThatActed] | 0;
    const target = n[at + EventAt.TheSeatActedUpon] | 0;
    const tick = n[at + EventAt.Tick];
    events.push(new LazyEvent(n[at + EventAt.Id], type, tick, actor < 0 ? null : actor, target < 0 ? null : target));
  }
  return events;
}
