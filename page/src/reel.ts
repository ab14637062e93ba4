// A game's entries, arranged so that any moment is found without playing up to it.

import { type Entry, type GameEvent, type Seat, type Setup, type Topics, WORLD } from './entries.ts';

export type Happening = GameEvent & { tick: number };

export class Track<T> {
  readonly ticks: number[] = [];
  readonly values: T[] = [];

  add(tick: number, value: T): void {
    this.ticks.push(tick);
    this.values.push(value);
  }

  /** How many values there are up to and with this tick. */
  countAt(tick: number): number {
    let [low, high] = [0, this.ticks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.ticks[middle]! <= tick) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  at(tick: number): T | undefined {
    return this.values[this.countAt(tick) - 1];
  }

  between(after: number, last: number): T[] {
    return this.values.slice(this.countAt(after), this.countAt(last));
  }
}

export class Reel {
  private readonly tracks = new Map<string, Track<unknown>[]>();
  /** In the order in which they came, which keeps an aside beside the deed that it is about. */
  private readonly tellings: Entry[] = [];
  private readonly stories = new Map<Seat, Track<Happening>>();

  add(entries: Entry[]): this {
    for (const [tick, seat, topics] of entries) {
      for (const topic in topics) {
        const name = topic as keyof Topics;
        if (name === 'news' || name === 'event' || name === 'aside') {
          this.tellings.push([tick, seat, topics]);
          this.stories.clear();
        } else this.track(name, seat).add(tick, topics[name]!);
      }
    }
    return this;
  }

  track<T extends keyof Topics>(topic: T, seat: Seat = WORLD): Track<Topics[T]> {
    let bySeat = this.tracks.get(topic);
    if (!bySeat) this.tracks.set(topic, (bySeat = []));
    return (bySeat[seat] ??= new Track()) as Track<Topics[T]>;
  }

  get setup(): Setup {
    return this.track('setup').values[0]!;
  }

  get seats(): Seat[] {
    return this.setup.names.map((_, index) => index + 1);
  }

  get own(): Seat | undefined {
    return this.seats.find((seat) => this.track('own', seat).values.length > 0);
  }

  /** The seat that a compared game was played for. */
  get focus(): Seat | undefined {
    return this.seats.find((seat) => this.track('focus', seat).values.length > 0);
  }

  get first(): number {
    return this.track('clock').values[0] ?? 0;
  }

  get last(): number {
    return this.track('clock').values.at(-1) ?? 0;
  }

  get ticksPerSec(): number {
    return 1000 / Math.max(1, this.setup.ranges.tick_ms);
  }

  /** All that a view is told, in order. */
  story(view: Seat): Track<Happening> {
    let story = this.stories.get(view);
    if (story) return story;
    const told = this.tellings.flatMap(([tick, seat, { news, event, aside }]): Happening[] => {
      // Who raised or ended an alarm is in the story alone.
      if (news) return [{ ...news, tick, seat: view === WORLD ? news.seat : undefined }];
      // What is told to one seat does not name it.
      if (event) return seat === view ? [{ seat, ...event, tick }] : [];
      return seat === view || view === WORLD ? [{ type: 'aside', seat, text: aside, tick }] : [];
    });
    story = new Track();
    for (const it of told.sort((a, b) => a.tick - b.tick)) story.add(it.tick, it);
    this.stories.set(view, story);
    return story;
  }
}
