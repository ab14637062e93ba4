// The exports of the `trigger` world.

// oxlint-disable-next-line no-unassigned-import -- this sets it up at build time, and not in each instance
import '../trigger-plugin.ts';
import { newFrame } from './frame.ts';
import { call, startInstance } from './instance.ts';
import { fieldNames, fields, jsonObject, sleep, wrong, type EncodedSleep } from './shapes.ts';
import { newState } from './state.ts';

interface Evaluation {
  fire: string | null;
  sleep: EncodedSleep | null;
}

const EVALUATION = fieldNames('inputs', 'sleep');
const QUIET: Evaluation = { fire: null, sleep: null };

function encodeEvaluation(value: unknown): Evaluation {
  if (value === null) return QUIET;
  if (typeof value !== 'object') wrong('it', '{ inputs } or null', value);
  const evaluation = fields('it', value, EVALUATION);
  const onlySleeps = evaluation.inputs === undefined && evaluation.sleep != null;
  return {
    fire: onlySleeps ? null : jsonObject('inputs', "the reflex's inputs", evaluation.inputs),
    sleep: evaluation.sleep == null ? null : sleep(evaluation.sleep),
  };
}

export function start(inputs: string): void {
  startInstance('ClawclawTrigger', 'evaluate', JSON.parse(inputs));
}

export function handle(frame: Float64Array): Evaluation {
  return call(newFrame(newState(frame), frame), encodeEvaluation);
}
