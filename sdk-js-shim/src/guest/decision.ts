import { objectMaker } from './engine.ts';
import { each, fieldNames, fields, json, sleep, text, wrong, type EncodedSleep, type Fields } from './shapes.ts';
import { isU32 } from './values.ts';

interface EncodedAction {
  kind: unknown;
  seat: number;
  x: number;
  y: number;
  text: string | null;
  thinking: string | null;
  options: string | null;
}

export interface EncodedDecision {
  actions: EncodedAction[];
  outcome: { status: string; reason: string | null; result: string | null } | null;
  sleep: EncodedSleep | null;
}

const DECISION = fieldNames('actions', 'status', 'reason', 'result', 'sleep');
const ACTION_TYPES = 'one of move, stop, task, kill, report, trigger_alarm, speech, skip, vote and think';

const newAction = objectMaker<EncodedAction>(
  Object.prototype,
  ['kind', 'seat', 'x', 'y', 'text', 'thinking', 'options'].map((name) => ({ name })),
);

/** Other fields are let through, so that `{ type: 'move', ...task }` works. */
function encodeAction(value: unknown): EncodedAction {
  if (typeof value !== 'object' || value === null) wrong('', "an object like { type: 'report' }", value);
  const action = value as Fields;
  const thinking = action.thinking == null ? null : text('.thinking', action.thinking);
  const encoded = newAction(action.type, 0, 0, 0, null, thinking, null);
  switch (encoded.kind) {
    case 'move': {
      const { x, y, stop_on_player: stop } = action;
      encoded.x = typeof x === 'number' ? x : wrong('.x', 'a number', x);
      encoded.y = typeof y === 'number' ? y : wrong('.y', 'a number', y);
      if (stop === true) encoded.options = '{"stop_on_player":true}';
      else if (stop != null && stop !== false) wrong('.stop_on_player', 'true or false', stop);
      break;
    }
    case 'task':
      encoded.text = text('.name', action.name);
      break;
    case 'kill':
      encoded.seat = seat(action.seat, "a seat's number");
      break;
    case 'vote':
      if (action.seat !== 'skip') encoded.seat = seat(action.seat, "a seat's number or 'skip'");
      break;
    case 'speech':
    case 'think':
      encoded.text = text('.text', action.text);
      break;
    case 'stop':
    case 'report':
    case 'trigger_alarm':
    case 'skip':
      break;
    default:
      wrong('.type', ACTION_TYPES, encoded.kind);
  }
  return encoded;
}

function seat(value: unknown, wanted: string): number {
  return isU32(value) ? value : wrong('.seat', wanted, value);
}

function encodeOutcome({ status, reason, result }: Fields): EncodedDecision['outcome'] {
  if (status === 'running') return null;
  if (status !== 'completed' && status !== 'failed') wrong('status', "'running', 'completed' or 'failed'", status);
  return {
    status,
    reason: reason == null ? null : text('reason', reason),
    result: result === undefined ? null : json('result', 'the result', result),
  };
}

export function encodeDecision(value: unknown): EncodedDecision {
  const decision = fields('it', value, DECISION);
  return {
    actions: decision.actions == null ? [] : each('actions', decision.actions, encodeAction),
    outcome: decision.status == null ? null : encodeOutcome(decision),
    sleep: decision.sleep == null ? null : sleep(decision.sleep),
  };
}
