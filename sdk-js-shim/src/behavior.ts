import type { BehaviorDecision } from './decision.ts';
import type { BehaviorInput, ModuleInputs } from './frame.ts';
import { ClawclawModule } from './module.ts';
import type { ReadApi } from './read-api.ts';

/**
 * Decides what the player does. Export a subclass as the module's default, with one of two methods:
 * `async run(bot: Bot)`, which is called once and completes the Behavior with what it returns, or `decide`.
 */
export abstract class ClawclawBehavior<Inputs = ModuleInputs> extends ClawclawModule<Inputs> {
  // `run` is not declared here, because a subclass with `decide` may have a helper of that name and any type.

  /**
   * Called at most once a tick. An Action gets no receipt: later frames tell what happened, and an
   * `action_refused` event tells what did not.
   */
  decide(_input: BehaviorInput<Inputs>, _api: ReadApi): BehaviorDecision {
    throw new TypeError('this Behavior has no decide() method: write one, or `async run(bot)`');
  }
}

/** False for a Behavior that has only the base class's `decide`. */
export function hasOwnDecide({ decide }: { decide?: unknown }): boolean {
  return typeof decide === 'function' && decide !== ClawclawBehavior.prototype.decide;
}
