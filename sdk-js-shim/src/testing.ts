// Unit tests of a module's logic under Node, with no game and no WebAssembly.

import type { Claim } from './claims.ts';
import type { BehaviorDecision } from './decision.ts';
import type { EventOf, EventType, GameEvent, VisualEventType } from './events.ts';
import type { BehaviorInput } from './frame.ts';
import { Plan, type Runnable } from './plan.ts';
import type { ReadApi } from './read-api.ts';
import { defaultState, sceneApi, type SceneState } from './scene-world.ts';
import type { Seat, Sighting } from './state.ts';
import type { Step } from './steps/step.ts';
import { TimerQueue } from './timer-queue.ts';
import { UnderwayTracker } from './underway.ts';

export type { SceneState };

const TICK_MS = 100;

/**
 * A game as one player sees it. It shows whatever the test puts in it, and checks no rule.
 *
 * It begins with a shrimp in seat 1 of 10, alone at 200, 200, with no tasks. The map is three rooms
 * in a row, `west`, `middle` and `east`, each 400 units square and with nothing between them.
 */
export class Scene {
  /** Change any field. */
  readonly state: SceneState = defaultState();
  /** Replace any method. */
  readonly api: ReadApi;

  readonly #lastSeen = new Map<Seat, Sighting & { time_ms: number }>();
  readonly #history: GameEvent[] = [];
  readonly #claims = new Map<string, Claim[]>();
  readonly #tracker = new UnderwayTracker();
  readonly #plans = new WeakMap<object, Plan>();
  #delivered = 0;
  #resumed = false;

  constructor() {
    this.api = sceneApi(this.state, this.#lastSeen, this.#history, this.#claims);
  }

  /** Puts the player here. */
  at(x: number, y: number): this {
    Object.assign(this.state.you, this.#place(x, y));
    return this;
  }

  /** Brings another player into view, or moves them. */
  player(seat: Seat, x: number, y: number): this {
    this.hide(seat).state.visible_players.push({ seat, name: `Player ${seat}`, ...this.#place(x, y) });
    return this;
  }

  /** Brings a body into view. */
  body(seat: Seat, x: number, y: number): this {
    this.hide(seat).state.nearby_corpses.push({ seat, name: `Player ${seat}`, ...this.#place(x, y) });
    for (const player of this.state.all_players) player.is_alive &&= player.seat !== seat;
    return this;
  }

  /** Takes a player or a body out of view. */
  hide(seat: Seat): this {
    for (const list of ['visible_players', 'nearby_corpses'] as const) {
      this.state[list] = this.state[list].filter((other) => other.seat !== seat);
    }
    return this;
  }

  /** Gives the player a task. */
  task(name: string, x: number, y: number): this {
    this.state.your_tasks.push({ name, status: 'pending', ...this.#place(x, y) });
    return this;
  }

  /** Adds an event to the next frame. Its `actor` and `target` are found in the payload. */
  event(type: EventType, payload: Record<string, unknown> = {}): this {
    const { seat, killer_seat, speaker_seat, voter_seat, reporter_seat, target_seat, victim_seat, exiled_seat } =
      payload;
    const actor = seat ?? killer_seat ?? speaker_seat ?? voter_seat ?? reporter_seat ?? null;
    const target = target_seat ?? victim_seat ?? exiled_seat ?? null;
    this.#history.push({ id: this.#history.length, type, tick: this.state.tick, actor, target, payload } as GameEvent);
    return this;
  }

  /** Makes `api.readClaims` give these claims for this text. A scene has no reader, so any other text gives none. */
  claims(text: string, ...claims: (Pick<Claim, 'kind' | 'about'> & Partial<Claim>)[]): this {
    const blank = { other: null, room: null, role: null, witnessed: false, topic: null, source: null, quote: text };
    const whole = claims.map((claim) => ({ ...blank, ...claim }));
    this.#claims.set(text, whole);
    return this;
  }

  /** Sets `resumed` on the next frame. */
  resume(): this {
    this.#resumed = true;
    return this;
  }

  /** Moves the clock on. Nobody moves with it. */
  passSecs(secs: number): this {
    this.state.time_ms += Math.round(secs * 1000);
    this.state.tick = Math.floor(this.state.time_ms / TICK_MS);
    return this;
  }

  /** The next frame, for a module of any kind: `perception.observe(scene.frame(), scene.api)`. */
  frame(): BehaviorInput<never> {
    const state: SceneState = JSON.parse(JSON.stringify(this.state));
    const events = this.#history.slice(this.#delivered);
    for (const player of state.visible_players) this.#lastSeen.set(player.seat, { ...player, time_ms: state.time_ms });
    const frame = {
      state,
      events,
      events_left_out: 0,
      eventsOfType: <Type extends string>(type: Type) =>
        events.filter((event) => event.type === type) as unknown as EventOf<Type>[],
      visual_events: events.filter((event): event is EventOf<VisualEventType> => event.type.startsWith('visual.')),
      inputs: {} as never,
      layer: 'long',
      resumed: this.#resumed,
    };
    [this.#delivered, this.#resumed] = [this.#history.length, false];
    return { ...frame, underway: this.#tracker.stillUnderway(frame) };
  }

  /** Calls a step on the next frame, and remembers its move or task as `underway`. */
  step(step: Step): BehaviorDecision {
    const frame = this.frame();
    const decision = step(frame, this.api);
    this.#tracker.sent(frame, decision);
    return decision;
  }

  /** The same for a Behavior. */
  decide<Inputs>(behavior: {
    inputs: Inputs;
    decide(input: BehaviorInput<Inputs>, api: ReadApi): BehaviorDecision;
  }): BehaviorDecision {
    return this.step((input, api) => behavior.decide({ ...input, inputs: behavior.inputs }, api));
  }

  /** The same for a Behavior that has `run`: the first call starts it, and each takes it as far as the frame allows. */
  async run<Inputs>(behavior: { inputs: Inputs } & Runnable): Promise<BehaviorDecision> {
    const plan = this.#plans.get(behavior) ?? new Plan(behavior, this.api, new TimerQueue());
    this.#plans.set(behavior, plan);
    const frame = { ...this.frame(), inputs: behavior.inputs };
    const work = plan.decide(frame);
    for (let next = work.next(); ; next = work.next()) {
      if (next.done) {
        this.#tracker.sent(frame, next.value);
        return next.value;
      }
      // Node runs every Promise callback before any timer.
      await new Promise((resolve) => setTimeout(resolve, 0));
    }
  }

  #place(x: number, y: number) {
    return { x, y, room: this.api.roomAt({ x, y }) ?? 'hallway' };
  }
}
