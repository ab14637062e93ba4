import type { BehaviorAction, BehaviorDecision } from './decision.ts';
import type { BehaviorInput, ObservationFrame, Underway } from './frame.ts';

/** A remote server may take this long to show an Action in a frame. */
const ECHO_MS = 500;

/** Why an Action of this type was refused since the last call, if one was. */
export function refusal(frame: ObservationFrame, type: BehaviorAction['type']): string | null {
  const refusals = frame.eventsOfType('action_refused');
  for (let index = refusals.length - 1; index >= 0; index--) {
    if (refusals[index].payload.action === type) return refusals[index].payload.reason;
  }
  return null;
}

/**
 * A frame says that the player is walking, but not where to. This remembers what a Behavior asked
 * for, so that steps need no memory of their own and never send a repeat.
 */
export class UnderwayTracker {
  private action: Underway | null = null;
  private sentMs = 0;
  private readonly refusalOf: typeof refusal;

  /** A built module has a faster way to find a refusal. */
  constructor(refusalOf = refusal) {
    this.refusalOf = refusalOf;
  }

  /** Call it with every frame, before the Behavior. */
  stillUnderway(input: Omit<BehaviorInput<unknown>, 'underway'>): Underway | null {
    const { action } = this;
    if (action === null) return null;
    const { state } = input;
    const shown = action.type === 'move' ? state.you.currently_moving : state.you.doing_task;
    const goesOn =
      shown || (state.time_ms < this.sentMs + ECHO_MS && input.eventsOfType('activity_ended').length === 0);
    if (input.resumed || !goesOn || (this.refusalOf(input, action.type) ?? 'repeat') !== 'repeat') this.action = null;
    return this.action;
  }

  sent(frame: ObservationFrame, { actions = [] }: BehaviorDecision): void {
    for (let index = 0; index < actions.length; index++) {
      const action = actions[index];
      const { type } = action;
      if (type === 'move' || type === 'task') {
        // A copy, since the author may change and reuse theirs.
        this.action = type === 'move' ? { type, x: action.x, y: action.y } : { type, name: action.name };
        this.sentMs = frame.state.time_ms;
      } else if (type === 'stop' || type === 'kill' || type === 'report') {
        this.action = null;
      }
    }
  }
}
