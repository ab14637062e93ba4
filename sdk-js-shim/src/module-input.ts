// What every kind of module is given.

export type { Claim, ClaimKind } from './claims.ts';
export type { EventOf, EventType, GameEvent, KnownPayloads, VisualEventType } from './events.ts';
export type { BehaviorInput, Layer, ModuleInputs, ObservationFrame, Sleep, Underway } from './frame.ts';
export { distance, nearest, type Point } from './geometry.ts';
export type { LastSeen, ReadApi, Room, RuleName, Store, TaskSite } from './read-api.ts';
export type {
  Emergency,
  Faction,
  GameState,
  Meeting,
  Phase,
  Player,
  Role,
  Seat,
  Sighting,
  Task,
  TaskProgress,
  You,
} from './state.ts';
