import {
  ClawclawBehavior,
  doTasks,
  fakeTasks,
  flee,
  kill,
  nearest,
  reportBody,
  selector,
} from 'ccl-sdk/behavior-plugin';
import type { BehaviorDecision, BehaviorInput, BehaviorReadApi, Seat, Step } from 'ccl-sdk/behavior-plugin';

interface Inputs {
  suspects: Seat[];
}

const NOBODY: BehaviorDecision = {
  status: 'failed',
  reason: 'no_suspect',
  sleep: { events: ['view_changed', 'kill'] },
};

export default class Vigilante extends ClawclawBehavior<Inputs> {
  private readonly suspects = new Set(this.inputs.suspects);
  private encounter: { seat: Seat; step: Step } | null = null;

  // An armed player strikes first, since a report would send the killer back to the crowd.
  private readonly plan = selector(
    (input, api) => this.strike(input, api),
    reportBody(),
    (input, api) => this.keepAway(input, api),
    doTasks(),
    fakeTasks(),
  );

  start(api: BehaviorReadApi): void {
    // The store outlives this instance, so what it saw is still known after another Behavior has had a turn.
    for (const seat of api.store.get<Seat[]>('killers') ?? []) this.suspects.add(seat);
  }

  decide(input: BehaviorInput<Inputs>, api: BehaviorReadApi): BehaviorDecision {
    for (const { actor, target } of input.eventsOfType('kill')) {
      if (actor === null || actor === input.state.you.seat || api.teammates().includes(actor)) continue;
      console.log(`saw seat ${actor} kill seat ${target}`);
      this.suspects.add(actor);
      api.store.set('killers', [...(api.store.get<Seat[]>('killers') ?? []), actor]);
    }
    if (input.resumed) this.encounter = null;
    return this.plan(input, api);
  }

  private nearestSuspect({ state }: BehaviorInput<unknown>): Seat | undefined {
    if (this.suspects.size === 0) return undefined;
    return nearest(
      state.you,
      state.visible_players.filter((player) => this.suspects.has(player.seat)),
    )?.seat;
  }

  private strike(input: BehaviorInput<unknown>, api: BehaviorReadApi): BehaviorDecision {
    const seat = this.nearestSuspect(input);
    return seat === undefined ? NOBODY : kill(seat)(input, api);
  }

  private keepAway(input: BehaviorInput<unknown>, api: BehaviorReadApi): BehaviorDecision {
    const seat = this.nearestSuspect(input);
    if (seat !== undefined && seat !== this.encounter?.seat) this.encounter = { seat, step: flee(seat) };
    const decision = this.encounter?.step(input, api) ?? NOBODY;
    if (decision.status !== 'completed') return decision;
    // A step that completes would end the whole Behavior. Failing hands over to the tasks.
    this.encounter = null;
    return NOBODY;
  }
}
