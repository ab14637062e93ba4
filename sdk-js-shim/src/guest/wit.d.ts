// The imports in wit/deps/game, as componentize-qjs presents them. A wrongly typed argument is a
// trap with no message, so nothing from an author reaches these unchecked.

declare module 'clawclaw:game/read@1.0.0' {
  type Point = { x: number; y: number };
  type Between<Result> = (fromX: number, fromY: number, toX: number, toY: number) => Result;

  const read: {
    name(symbol: number): string | null;
    rooms(): { id: string; centre: Point; outline: Point[]; neighbours: string[] }[];
    taskSites(): { name: string; kind: string; room: string; at: Point }[];
    roomAt(x: number, y: number): number | null;
    walkable(x: number, y: number): boolean;
    route: Between<Point[] | null>;
    walkingDistance: Between<number | null>;
    lineOfSight: Between<boolean>;
    rule(name: string): number | null;
    players(): { seat: number; name: string; alive: boolean }[];
    teammates(): ArrayLike<number>;
    killsLeft(): number | null;
    alarmReady(): boolean;
    lastSeen(seat: number): { at: Point; room: number; timeMs: number } | null;
    recentEvents(
      most: number,
    ): { id: number; type: number; tick: number; actor: number | null; target: number | null }[];
    eventPayload(id: number): string | null;
    nowMs(): number;
    random(): number;
  };
  export default read;
}

declare module 'clawclaw:game/notes@1.0.0' {
  const notes: {
    log(level: string, message: string): void;
    mark(shape: string, points: { x: number; y: number }[], label: string): void;
    storeGet(key: string): string | null;
    storeSet(key: string, value: string | null): boolean;
    abort(cause: 'exception' | 'output', message: string, at: string | null): never;
  };
  export default notes;
}

/** `clawclaw:speech/reader`, which build/speech.mjs appends to the bundle, or null if the module does not use it. */
declare const CCL_SPEECH: { readClaims(text: string, speaker: number): import('../claims.ts').Claim[] } | null;

/** The author's entry file. The build makes `require` run it only when it is called. */
declare function require(entry: 'ccl:entry'): { default: unknown };
