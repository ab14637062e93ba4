import type { EventOf, GameEvent } from '../events.ts';
import type { ObservationFrame } from '../frame.ts';
import { LazyEvent } from './event.ts';
import { EventAt, HeaderAt } from './layout.ts';
import { nameOf, symbols, symbolsByName } from './names.ts';
import { LazyState } from './state.ts';

export class LazyFrame implements ObservationFrame {
  declare readonly state: LazyState;
  declare private readonly numbers: Float64Array;
  declare private decoded?: GameEvent[];
  /** Whether the name of every event type in this frame has been fetched. */
  declare private areTypesNamed?: true;

  /** The engine copies each frame into a buffer of its own, so the view stays good after the call. */
  constructor(bytes: Uint8Array) {
    this.state = new LazyState((this.numbers = new Float64Array(bytes.buffer)));
  }

  get events(): GameEvent[] {
    return (this.decoded ??= readEvents(this.numbers) as GameEvent[]);
  }

  get events_left_out(): number {
    return this.numbers[HeaderAt.EventsLeftOut];
  }

  eventsOfType<Type extends string>(type: Type): EventOf<Type>[] {
    const n = this.numbers;
    if (n[HeaderAt.NumberOfEvents] === 0) return [];
    if (!this.areTypesNamed && !symbolsByName.has(type)) {
      nameEventTypes(n);
      this.areTypesNamed = true;
    }
    const symbol = symbolsByName.get(type);
    return symbol === undefined ? [] : (readEventsOf(n, symbol) as unknown as EventOf<Type>[]);
  }

  toJSON(): object {
    return { state: this.state, events: this.events, events_left_out: this.events_left_out };
  }
}

/** The events are the frame's last rows. */
function firstEventAt(n: Float64Array): number {
  return (n.length - n[HeaderAt.NumberOfEvents] * EventAt.Width) | 0;
}

function nameEventTypes(n: Float64Array): void {
  for (let at = firstEventAt(n) + EventAt.Type, end = n.length; at < end; at += EventAt.Width) {
    if (symbols[n[at] | 0] === undefined) nameOf(n[at]);
  }
}

function readEvents(n: Float64Array): LazyEvent[] {
  const events: LazyEvent[] = [];
  for (let at = firstEventAt(n), end = n.length; at < end; at += EventAt.Width) events.push(readEvent(n, at));
  return events;
}

/** `indexOf` is native code, and searches a whole frame in the time that a loop takes over three events. */
function readEventsOf(n: Float64Array, symbol: number): LazyEvent[] {
  const events: LazyEvent[] = [];
  const firstTypeAt = firstEventAt(n) + EventAt.Type;
  for (let at = n.indexOf(symbol, firstTypeAt); at >= 0; at = n.indexOf(symbol, at + 1)) {
    const isAType = (at - firstTypeAt) % EventAt.Width === 0;
    if (isAType) events.push(readEvent(n, at - EventAt.Type));
  }
  return events;
}

function readEvent(n: Float64Array, at: number): LazyEvent {
  const actor = n[at + EventAt.TheSeatThatActed] | 0;
  const target = n[at + EventAt.TheSeatActedUpon] | 0;
  return new LazyEvent(
    n[at + EventAt.Id],
    symbols[n[at + EventAt.Type] | 0] ?? nameOf(n[at + EventAt.Type]),
    n[at + EventAt.Tick],
    actor < 0 ? null : actor,
    target < 0 ? null : target,
  );
}
