import type { ModuleInputs, ObservationFrame, Sleep } from './frame.ts';
import { ClawclawModule } from './module.ts';
import type { ReadApi } from './read-api.ts';

export * from './module-input.ts';

export type TriggerReadApi = ReadApi;

/** `inputs` starts the Trigger's Behavior with them. Null, or `sleep` alone, leaves it be. */
export type TriggerResult = { inputs: object; sleep?: Sleep } | { inputs?: undefined; sleep: Sleep } | null;

/** Watches the frames, and asks for one Behavior as a reflex. Export a subclass as the module's default. */
export abstract class ClawclawTrigger<Inputs = ModuleInputs> extends ClawclawModule<Inputs> {
  /** Called at most once a tick, while the player lives. It never sees a Perception's events. */
  abstract evaluate(frame: ObservationFrame, api: TriggerReadApi): TriggerResult;
}
