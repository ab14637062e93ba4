// What every role needs: who is around, and a way to break off a step.

import { StepFailure, doTask, fakeTask, nearest, reportBody } from 'ccl-sdk/behavior-plugin';
import type { Bot, Sighting, Step } from 'ccl-sdk/behavior-plugin';

import { Memory } from './memory.ts';
import { Suspicion } from './suspicion.ts';

export interface Inputs {
  language: 'en' | 'zh';
  vote_chance: number;
  strike_chance: number;
  stalk_secs: number;
}

/** Who is this near an emergency, on foot, repairs it at once. */
const NEAR_SECS = 4;
/** The others go while they still have this long beyond the walk. */
const SPARE_SECS = 14;

export class Player {
  readonly bot: Bot<Inputs>;
  readonly inputs: Inputs;
  readonly memory: Memory;
  readonly suspicion: Suspicion;

  constructor(bot: Bot<Inputs>, inputs: Inputs) {
    this.bot = bot;
    this.inputs = inputs;
    this.suspicion = new Suspicion(bot);
    this.memory = new Memory(bot, (meeting) => this.suspicion.conclude(meeting));
  }

  /** The players in view who are not teammates. */
  get strangers(): Sighting[] {
    return this.bot.state.visible_players.filter(({ seat }) => !this.memory.team.includes(seat));
  }

  /** The nearest body that can be reported. */
  get body(): Sighting | undefined {
    const { you, nearby_corpses } = this.bot.state;
    return this.memory.isOctopusTime ? undefined : nearest(you, nearby_corpses);
  }

  /** Infinity for a player who cannot kill. */
  get secsUntilKill(): number {
    const secs = this.bot.state.you.kill_cooldown_secs;
    return secs === null || this.bot.api.killsLeft() === 0 ? Infinity : secs;
  }

  /** One player is enough for an emergency, so those far away leave it until late. */
  get mustRepair(): boolean {
    const { you, emergency } = this.bot.state;
    if (!emergency || you.faction === 'crab') return false;
    const walkSecs = (this.bot.api.walkingDistance(you, emergency) ?? Infinity) / this.bot.api.rule('speed');
    return (walkSecs <= NEAR_SECS && !you.doing_task) || emergency.remaining_secs <= walkSecs + SPARE_SECS;
  }

  /**
   * Runs a step until it ends, a meeting starts, or `shouldStop` holds. That is asked each time the
   * module wakes, which `Memory` makes it do whenever there is something to see.
   */
  async do(step: Step, shouldStop: () => unknown = () => false): Promise<void> {
    try {
      await this.bot.do((input, api) =>
        input.state.phase !== 'wandering' || shouldStop() ? { status: 'completed' } : step(input, api),
      );
    } catch (error) {
      if (!(error instanceof StepFailure)) throw error;
      // The same step would fail again in the same frame.
      await this.bot.nextFrame();
    }
  }

  report(): Promise<void> {
    return this.do(reportBody());
  }

  async repair(shouldStop: () => unknown): Promise<void> {
    const { emergency } = this.bot.state;
    if (emergency) await this.do(doTask(emergency.task_name), () => !this.bot.state.emergency || shouldStop());
  }

  pretend(shouldStop: () => unknown): Promise<void> {
    return this.do(fakeTask(), shouldStop);
  }
}
