// What the engine in ../../engine gives the SDK.

import type { Claim } from '../claims.ts';
import type { Point } from '../geometry.ts';

type Between<Result> = (fromX: number, fromY: number, toX: number, toY: number) => Result;

/**
 * The functions that build/wit.mjs lists. A wrongly typed argument is a trap with no message, so
 * nothing from an author reaches these unchecked.
 */
interface Host {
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
  teammates(): number[];
  killsLeft(): number | null;
  alarmReady(): boolean;
  lastSeen(seat: number): { at: Point; room: number; timeMs: number } | null;
  recentEvents(most: number): { id: number; type: number; tick: number; actor: number | null; target: number | null }[];
  eventPayload(id: number): string | null;
  nowMs(): number;
  random(): number;

  log(level: string, message: string): void;
  mark(shape: string, points: Point[], label: string): void;
  storeGet(key: string): string | null;
  storeSet(key: string, value: string | null): boolean;
  abort(cause: 'exception' | 'output', message: string, at: string | null): never;

  /** Only in a module whose code names it. */
  readClaims?(text: string, speaker: number): Claim[];
}

/** In the order of `Read` in engine/rows.c. */
export const enum Read {
  Number,
  /** Null for a negative number. */
  Optional,
  Flag,
  /** `names[number] ?? fetch(number)`. */
  Name,
}

interface Cell {
  name: string;
  at: number;
  read?: Read;
  names?: (string | undefined)[];
  fetch?: (number: number) => string;
}

/** Builds the row that begins at an index of the frame, or `count` rows from there. */
interface RowReader<Row> {
  (numbers: Float64Array, at: number): Row;
  (numbers: Float64Array, at: number, count: number): Row[];
  /** Only those whose cell, counted from 0, reads as `wanted`. */
  (numbers: Float64Array, at: number, count: number, cell: number, wanted: unknown): Row[];
}

interface Engine {
  imports: Host;
  rowReader<Row>(prototype: object, width: number, cells: Cell[]): RowReader<Row>;
  /** Gives a function that makes an object with these fields from its arguments. */
  objectMaker<Made>(prototype: object, fields: { name: string }[]): (...values: unknown[]) => Made;
  /** Whether the value is an object literal, or like one, and has no key that `known` lacks. */
  hasOnlyFields(value: unknown, known: object): boolean;
}

const global = globalThis as unknown as { CCL_ENGINE?: Engine };
export const { imports: host, rowReader, objectMaker, hasOnlyFields } = global.CCL_ENGINE as Engine;
delete global.CCL_ENGINE;
