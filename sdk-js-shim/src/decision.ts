import type { Sleep } from './frame.ts';
import type { Seat } from './state.ts';

/** A request to act. The manifest's `actions` must allow it. */
export type BehaviorAction = {
  /** Shown to spectators only. */
  thinking?: string;
} & (
  | { type: 'move'; x: number; y: number; stop_on_player?: boolean }
  | { type: 'task'; name: string }
  | { type: 'kill'; seat: Seat }
  | { type: 'vote'; seat: Seat | 'skip' }
  | { type: 'speech' | 'think'; text: string }
  /** `skip` passes your turn to speak. */
  | { type: 'stop' | 'report' | 'trigger_alarm' | 'skip' }
);

export interface BehaviorDecision {
  actions?: readonly BehaviorAction[];
  /** `running` unless given. The others end the Behavior. */
  status?: 'running' | 'completed' | 'failed';
  /** Why it ended, for the agent. */
  reason?: string;
  /** What it ended with, for the agent: any JSON value. */
  result?: unknown;
  sleep?: Sleep;
}
