import type { BehaviorAction } from './decision.ts';
import type { EventOf, EventType } from './events.ts';
import type { BehaviorInput, ModuleInputs } from './frame.ts';
import type { ReadApi } from './read-api.ts';
import type { GameState } from './state.ts';
import type { Step } from './steps/step.ts';

/** One member for each type, so that testing `type` narrows `payload`. */
type AnyEventOf<Type extends string> = Type extends string ? EventOf<Type> : never;

/** What a Behavior's `run` plays through. All of its waiting is on game time. */
export interface Bot<Inputs = ModuleInputs> {
  /** What the player sees now. Read it again after each `await`. */
  readonly state: GameState;
  /** The newest frame, whole. */
  readonly input: BehaviorInput<Inputs>;
  readonly api: ReadApi;

  /**
   * Runs a step to its end, and gives its `result`. A step that fails throws a `StepFailure`.
   * The player does one step at a time, so a step that is still running fails with `replaced`.
   */
  do(step: Step): Promise<unknown>;
  /** Sends Actions, and resolves on the next frame. A `move`, `task` or `stop` replaces the step that is running. */
  act(...actions: BehaviorAction[]): Promise<void>;
  /** Waits. It does not stop the player, as the step `wait` does. */
  sleep(secs: number): Promise<void>;
  /** The next event of one of these types, from now on. */
  event<Type extends EventType>(type: Type, ...others: Type[]): Promise<AnyEventOf<Type>>;
  /** Waits for the next frame, to watch for something that no event announces. */
  nextFrame(): Promise<void>;
}

/** What a failed step throws. If it leaves `run`, the Behavior ends as `failed` with its reason, which is no fault. */
export class StepFailure extends Error {
  override readonly name = 'StepFailure';
  /** Such as `target_lost`. It is the `message` too. */
  readonly reason: string;
  readonly result: unknown;

  constructor(reason: string, result?: unknown) {
    super(reason);
    this.reason = reason;
    this.result = result;
  }
}

/** The reason of a step that something else took the place of. */
export const REPLACED = 'replaced';
