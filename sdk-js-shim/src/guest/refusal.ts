import type { BehaviorAction } from '../decision.ts';
import type { ObservationFrame } from '../frame.ts';
import { refusal } from '../underway.ts';
import { host } from './engine.ts';

let lastJson = '';
let lastPayload = { action: '', reason: '' };

/** As `refusal`. A Behavior that repeats its move is refused in the same words on every frame, so they are parsed once. */
export function quickRefusal(frame: ObservationFrame, type: BehaviorAction['type']): string | null {
  const refusals = frame.eventsOfType('action_refused');
  for (let index = refusals.length - 1; index >= 0; index--) {
    const json = host.eventPayload(refusals[index].id);
    if (json === null) return refusal(frame, type);
    if (json !== lastJson) [lastJson, lastPayload] = [json, JSON.parse(json)];
    if (lastPayload.action === type) return lastPayload.reason;
  }
  return null;
}
