// The exports of the `behavior` world.

// oxlint-disable-next-line no-unassigned-import -- this sets it up at build time, and not in each instance
import '../behavior-plugin.ts';
import { hasOwnDecide } from '../behavior.ts';
import type { BehaviorDecision } from '../decision.ts';
import type { EventOf, VisualEventType } from '../events.ts';
import type { BehaviorInput, ModuleInputs, Underway } from '../frame.ts';
import { Plan, type Runnable } from '../plan.ts';
import { UnderwayTracker } from '../underway.ts';
import { api } from './api.ts';
import { encodeDecision, type EncodedDecision } from './decision.ts';
import { objectMaker } from './engine.ts';
import { drive, timers } from './event-loop.ts';
import { FRAME_FIELDS, LazyFrame } from './frame.ts';
import { call, startInstance, type Instance } from './instance.ts';
import { quickRefusal } from './refusal.ts';
import { newState } from './state.ts';

class LazyInput extends LazyFrame implements BehaviorInput {
  // These are on the prototype, so that an ordinary call sets none of them.
  declare inputs: ModuleInputs;
  declare layer: string;
  declare resumed: boolean;
  declare underway: Underway | null;

  get visual_events(): EventOf<VisualEventType>[] {
    return this.events.filter((event): event is EventOf<VisualEventType> => event.type.startsWith('visual.'));
  }

  override toJSON(): object {
    return {
      ...super.toJSON(),
      inputs: this.inputs,
      layer: this.layer,
      resumed: this.resumed,
      underway: this.underway,
    };
  }
}

Object.assign(LazyInput.prototype, { inputs: null, layer: '', resumed: false, underway: null });

const newInput = objectMaker<LazyInput>(LazyInput.prototype, FRAME_FIELDS);
const tracker = new UnderwayTracker(quickRefusal);

function encodeAndTrack(result: unknown, input: LazyInput): EncodedDecision {
  const encoded = encodeDecision(result);
  if (encoded.actions.length > 0) tracker.sent(input, result as BehaviorDecision);
  return encoded;
}

/** A class that has both keeps to `decide`, since its `run` may be a helper of its own. */
function planOf(instance: Instance): ((input: LazyInput) => BehaviorDecision) | null {
  if (hasOwnDecide(instance) || typeof instance.run !== 'function') return null;
  const plan = new Plan(instance as unknown as Runnable, api, timers);
  return (input) => drive(plan.decide(input));
}

export function start(inputsJson: string, layer: string): void {
  const inputs = JSON.parse(inputsJson);
  LazyInput.prototype.inputs = inputs;
  LazyInput.prototype.layer = layer;
  startInstance('ClawclawBehavior', 'decide', inputs, planOf);
}

export function handle(frame: Float64Array, resumed: boolean): EncodedDecision {
  const input = newInput(newState(frame), frame);
  if (resumed) input.resumed = true;
  const underway = tracker.stillUnderway(input);
  if (underway !== null) input.underway = underway;
  return call(input, encodeAndTrack);
}
