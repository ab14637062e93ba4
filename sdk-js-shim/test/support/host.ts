// A small stand-in for ccl's side of wit/deps/game.

const symbols: string[] = [];

function symbol(name: string): number {
  if (!symbols.includes(name)) symbols.push(name);
  return symbols.indexOf(name);
}

type Cell = number | string;
export type Rows = Partial<Record<'players' | 'bodies' | 'tasks' | 'events', Cell[][]>>;

const QUIET_HEADER: Cell[] = [
  12,
  1200,
  'wandering',
  1,
  'shrimp_generic',
  'lobster',
  1,
  100.5,
  200,
  'galley',
  0,
  0,
  -1,
  -1,
  2,
  30,
];

/** A frame's bytes. `header` replaces cells by their numbers in the WIT, and a string stands for its symbol. */
export function frame(
  { players = [], bodies = [], tasks = [], events = [] }: Rows = {},
  header: Record<number, Cell> = {},
): Uint8Array {
  const lists = [players, bodies, tasks, events];
  const cells = Object.assign(
    [...QUIET_HEADER, ...Array<Cell>(8).fill(-1), ...lists.map((list) => list.length), 0],
    header,
  );
  const numbers = [...cells, ...lists.flat(2)].map((cell) => (typeof cell === 'string' ? symbol(cell) : cell));
  return new Uint8Array(Float64Array.from(numbers).buffer);
}

export class Abort extends Error {
  constructor(
    override readonly cause: string,
    message: string,
    readonly at: string | undefined,
  ) {
    super(message);
  }
}

export class Host {
  readonly logged: [level: string, message: string][] = [];
  readonly marks: unknown[][] = [];
  readonly stored = new Map<string, string>();
  readonly payloads = new Map<number, object>();
  payloadsFetched = 0;
  nowMs = 1200;
  randoms = [0.25, 0.5, 0.75];

  readonly imports = {
    'clawclaw:game/read': {
      name: (number: number) => symbols[number],
      rooms: () => [{ id: 'galley', centre: { x: 1, y: 2 }, outline: [{ x: 0, y: 0 }], neighbours: ['bridge'] }],
      taskSites: () => [{ name: 'Scrub', kind: 'task', room: 'galley', at: { x: 3, y: 4 } }],
      roomAt: (x: number) => (x < 0 ? undefined : symbol('galley')),
      walkable: (x: number) => x >= 0,
      route: (fromX: number, _fromY: number, x: number, y: number) =>
        x < 0
          ? undefined
          : [
              { x: fromX, y },
              { x, y },
            ],
      walkingDistance: (fromX: number, fromY: number, x: number, y: number) =>
        Math.abs(x - fromX) + Math.abs(y - fromY),
      lineOfSight: (fromX: number, _fromY: number, x: number) => fromX === x,
      rule: (name: string) =>
        ({ speed: 120, vision_radius: 270, kill_range: 110, task_range: 110, tick_ms: 100 })[name],
      players: () => ['Ann', '小虾', 'Cy'].map((name, index) => ({ seat: index + 1, name, alive: index !== 2 })),
      teammates: () => Uint32Array.of(2),
      killsLeft: () => undefined,
      alarmReady: () => true,
      lastSeen: (seat: number) =>
        seat === 2 ? { at: { x: 5, y: 6 }, room: symbol('bridge'), timeMs: 700 } : undefined,
      recentEvents: (most: number) =>
        [{ id: 7, type: symbol('kill'), tick: 3, actor: 2, target: undefined }].slice(0, most),
      eventPayload: (id: number) => {
        this.payloadsFetched += 1;
        return JSON.stringify(this.payloads.get(id));
      },
      nowMs: () => this.nowMs,
      random: () => this.randoms.shift() ?? 0,
    },
    'clawclaw:speech/reader': {
      readClaims: (quote: string, other: number) => [{ kind: 'with', about: 3, other, witnessed: true, quote }],
    },
    'clawclaw:game/notes': {
      log: (level: string, message: string) => void this.logged.push([level, message]),
      mark: (...mark: unknown[]) => void this.marks.push(mark),
      storeGet: (key: string) => this.stored.get(key),
      storeSet: (key: string, value: string | undefined) => {
        if (value === undefined) this.stored.delete(key);
        else this.stored.set(key, value);
        return true;
      },
      abort: (cause: string, message: string, at: string | undefined) => {
        throw new Abort(cause, message, at);
      },
    },
  };
}
