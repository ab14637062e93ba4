// The exports of the `perception` world.

// oxlint-disable-next-line no-unassigned-import -- this sets it up at build time, and not in each instance
import '../perception-plugin.ts';
import { newFrame } from './frame.ts';
import { call, startInstance } from './instance.ts';
import { each, fieldNames, fields, jsonObject, sleep, text, wrong, type EncodedSleep } from './shapes.ts';
import { newState } from './state.ts';

interface Observation {
  events: { type: string; payload: string }[];
  sleep: EncodedSleep | null;
}

const EVENT = fieldNames('type', 'payload');
const OBSERVATION = fieldNames('events', 'sleep');

function encodeEvent(value: unknown): Observation['events'][number] {
  const { type, payload } = fields('', value, EVENT);
  const name = text('.type', type);
  if (payload === undefined) return { type: name, payload: '{}' };
  return { type: name, payload: jsonObject('.payload', `the payload of ${name}`, payload) };
}

function encodeObservation(value: unknown): Observation {
  if (Array.isArray(value)) return { events: each('events', value, encodeEvent), sleep: null };
  if (typeof value !== 'object' || value === null || 'type' in value)
    wrong('it', 'an array of { type, payload }', value);
  const observation = fields('it', value, OBSERVATION);
  return {
    events: each('events', observation.events ?? [], encodeEvent),
    sleep: observation.sleep == null ? null : sleep(observation.sleep),
  };
}

export function start(inputs: string): void {
  startInstance('ClawclawPerception', 'observe', JSON.parse(inputs));
}

export function handle(frame: Float64Array): Observation {
  return call(newFrame(newState(frame), frame), encodeObservation);
}
