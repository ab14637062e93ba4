import type { VisualEventType } from './events.ts';
import type { ModuleInputs, ObservationFrame, Sleep } from './frame.ts';
import { ClawclawModule } from './module.ts';
import type { ReadApi } from './read-api.ts';

export * from './module-input.ts';

export type PerceptionReadApi = ReadApi;

export interface VisualEvent {
  /** As the manifest declares it. */
  type: VisualEventType;
  /** A JSON object that fits the declared schema. Empty unless given. */
  payload?: object;
}

/** The events alone, or the events and a request to sleep. */
export type PerceptionResult = readonly VisualEvent[] | { events?: readonly VisualEvent[]; sleep?: Sleep };

/** Turns frames into `visual.*` events, for Behaviors and the agent. Export a subclass as the module's default. */
export abstract class ClawclawPerception<Inputs = ModuleInputs> extends ClawclawModule<Inputs> {
  /** Called at most once a tick, while the player lives. */
  abstract observe(frame: ObservationFrame, api: PerceptionReadApi): PerceptionResult;
}
