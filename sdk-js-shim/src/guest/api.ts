import type { GameEvent } from '../events.ts';
import type { Point } from '../geometry.ts';
import type { ReadApi, Room, Store, TaskSite } from '../read-api.ts';
import type { Player } from '../state.ts';
import { host } from './engine.ts';
import { LazyEvent } from './event.ts';
import { warnOfLoss } from './json-loss.ts';
import { nameOf } from './names.ts';
import { describe, isU32, toJson, MAX_U32, wellFormed } from './values.ts';

const NO_READER = 'the build links the reader of speech only for code that names it: write api.readClaims in full';

function refuse(method: string, wanted: string, given: unknown): never {
  throw new TypeError(`api.${method} needs ${wanted}, not ${describe(given)}`);
}

function checkPoint(method: string, point: Point): void {
  if (typeof point?.x !== 'number' || typeof point.y !== 'number')
    refuse(method, 'a point with numbers x and y', point);
}

function text(method: string, value: string): string {
  return typeof value === 'string' ? wellFormed(value) : refuse(method, 'a string', value);
}

function between<Method extends 'route' | 'walkingDistance' | 'lineOfSight'>(method: Method): ReadApi[Method] {
  const ask = host[method];
  return ((from: Point, to: Point) => {
    checkPoint(method, from);
    checkPoint(method, to);
    return ask(from.x, from.y, to.x, to.y);
  }) as ReadApi[Method];
}

export function players(): Player[] {
  return host.players().map(({ seat, name, alive }) => ({ seat, name, is_alive: alive }));
}

const store: Store = {
  get(key) {
    const json = host.storeGet(text('store.get', key));
    return json === null ? undefined : JSON.parse(json);
  },
  set(key, value) {
    const name = text('store.set', key);
    const json = toJson(value) ?? refuse('store.set', 'a JSON value', value);
    warnOfLoss(`the stored "${name}"`, value);
    return host.storeSet(name, json);
  },
  delete: (key) => void host.storeSet(text('store.delete', key), null),
};

// The map and the rules are fixed for a game. Lists are copied, so that an author may sort them.
let rooms: Room[] | undefined;
let taskSites: TaskSite[] | undefined;
const rules: Record<string, number | null> = Object.create(null);

export const api: ReadApi = {
  rooms: () => (rooms ??= host.rooms().map(({ centre, ...room }) => Object.assign(room, centre))).slice(),
  taskSites: () => (taskSites ??= host.taskSites().map(({ at, ...site }) => Object.assign(site, at))).slice(),
  roomAt(point) {
    checkPoint('roomAt', point);
    const room = host.roomAt(point.x, point.y);
    return room === null ? null : nameOf(room);
  },
  walkable(point) {
    checkPoint('walkable', point);
    return host.walkable(point.x, point.y);
  },
  route: between('route'),
  walkingDistance: between('walkingDistance'),
  lineOfSight: between('lineOfSight'),
  rule: ((name: string) => (rules[name] ??= host.rule(text('rule', name)))) as ReadApi['rule'],

  players,
  teammates: () => host.teammates(),
  killsLeft: () => host.killsLeft(),
  alarmReady: () => host.alarmReady(),
  lastSeen(seat) {
    const seen = host.lastSeen(isU32(seat) ? seat : refuse('lastSeen', "a seat's number", seat));
    return seen && { x: seen.at.x, y: seen.at.y, room: nameOf(seen.room), time_ms: seen.timeMs };
  },
  recentEvents(most) {
    if (typeof most !== 'number' || !(most >= 0)) refuse('recentEvents', 'how many, from 0', most);
    const events = host.recentEvents(Math.min(Math.floor(most), MAX_U32));
    return events.map(
      ({ id, type, tick, actor, target }) => new LazyEvent(id, nameOf(type), tick, actor, target) as GameEvent,
    );
  },
  readClaims(speech, speakerSeat) {
    if (host.readClaims === undefined) throw new Error(NO_READER);
    if (!isU32(speakerSeat)) refuse('readClaims', "the speaker's seat", speakerSeat);
    return host.readClaims(text('readClaims', speech), speakerSeat);
  },

  nowMs: () => host.nowMs(),
  random: () => host.random(),

  mark(shape, points, label = '') {
    if (!Array.isArray(points)) refuse('mark', 'an array of points', points);
    const plain = Array.from(points, (point: Point) => {
      checkPoint('mark', point);
      return { x: point.x, y: point.y };
    });
    host.mark(text('mark', shape), plain, text('mark', label));
  },
  store,
};
