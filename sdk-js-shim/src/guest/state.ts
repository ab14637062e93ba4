import type { Emergency, GameState, Meeting, Player, Sighting, Task, TaskProgress, You } from '../state.ts';
import { players } from './api.ts';
import { objectMaker, Read, rowReader } from './engine.ts';
import { HeaderAt, SightingAt, TaskAt } from './layout.ts';
import { nameOf, nameOfSeat, SEAT_NAME, SYMBOL } from './names.ts';

/**
 * Building objects is most of what a call costs, so each part is built when it is first read.
 * The parts are plain objects, which an author can spread, copy and keep.
 */
export class LazyState implements GameState {
  declare private readonly numbers: Float64Array;
  declare private self?: You;
  declare private players?: Sighting[];
  declare private bodies?: Sighting[];
  declare private tasks?: Task[];
  declare private roster?: Player[];

  get tick(): number {
    return this.numbers[HeaderAt.Tick];
  }

  get time_ms(): number {
    return this.numbers[HeaderAt.GameTime];
  }

  get phase(): string {
    return nameOf(this.numbers[HeaderAt.Phase]);
  }

  get you(): You {
    return (this.self ??= readYou(this.numbers, 0));
  }

  get visible_players(): Sighting[] {
    return (this.players ??= readSightings(this.numbers, HeaderAt.Width, this.numbers[HeaderAt.NumberOfPlayers]));
  }

  get nearby_corpses(): Sighting[] {
    const n = this.numbers;
    const at = HeaderAt.Width + n[HeaderAt.NumberOfPlayers] * SightingAt.Width;
    return (this.bodies ??= readSightings(n, at, n[HeaderAt.NumberOfBodies]));
  }

  get your_tasks(): Task[] {
    const n = this.numbers;
    const at = HeaderAt.Width + (n[HeaderAt.NumberOfPlayers] + n[HeaderAt.NumberOfBodies]) * SightingAt.Width;
    return (this.tasks ??= readTasks(n, at, n[HeaderAt.NumberOfTasks]));
  }

  get emergency(): Emergency | null {
    const n = this.numbers;
    if (n[HeaderAt.EmergencyTask] < 0) return null;
    return {
      task_name: nameOf(n[HeaderAt.EmergencyTask]),
      remaining_secs: n[HeaderAt.EmergencySecondsLeft],
      x: n[HeaderAt.EmergencyX],
      y: n[HeaderAt.EmergencyY],
      room: nameOf(n[HeaderAt.EmergencyRoom]),
    };
  }

  get task_progress(): TaskProgress {
    return { completed: this.numbers[HeaderAt.TasksCompleted], goal: this.numbers[HeaderAt.TaskGoal] };
  }

  get all_players(): Player[] {
    return (this.roster ??= players());
  }

  get meeting(): Meeting | null {
    const n = this.numbers;
    if (n[HeaderAt.MeetingSubPhase] < 0) return null;
    const speaker = n[HeaderAt.CurrentSpeaker] | 0;
    return {
      sub_phase: nameOf(n[HeaderAt.MeetingSubPhase]),
      current_speaker: speaker < 0 ? null : nameOfSeat(speaker),
      current_speaker_seat: speaker < 0 ? null : speaker,
      remaining_secs: n[HeaderAt.MeetingSecondsLeft] < 0 ? null : n[HeaderAt.MeetingSecondsLeft],
      alive_players: this.all_players.filter((player) => player.is_alive),
    };
  }

  toJSON(): GameState {
    const { tick, time_ms, phase, you, visible_players, nearby_corpses, your_tasks } = this;
    const { emergency, task_progress, all_players, meeting } = this;
    return {
      tick,
      time_ms,
      phase,
      you,
      visible_players,
      nearby_corpses,
      your_tasks,
      emergency,
      task_progress,
      all_players,
      meeting,
    };
  }
}

export const newState: (numbers: Float64Array) => LazyState = objectMaker(
  LazyState.prototype,
  ['numbers', 'self', 'players', 'bodies', 'tasks', 'roster'].map((name) => ({ name })),
);

const readYou = rowReader<You>(Object.prototype, HeaderAt.Width, [
  { name: 'seat', at: HeaderAt.OwnSeat },
  { name: 'name', at: HeaderAt.OwnSeat, ...SEAT_NAME },
  { name: 'role', at: HeaderAt.Role, ...SYMBOL },
  { name: 'faction', at: HeaderAt.Faction, ...SYMBOL },
  { name: 'is_alive', at: HeaderAt.Alive, read: Read.Flag },
  { name: 'x', at: HeaderAt.X },
  { name: 'y', at: HeaderAt.Y },
  { name: 'room', at: HeaderAt.Room, ...SYMBOL },
  { name: 'currently_moving', at: HeaderAt.Moving, read: Read.Flag },
  { name: 'doing_task', at: HeaderAt.DoingATask, read: Read.Flag },
  { name: 'remaining_secs', at: HeaderAt.SecondsLeftOfEither, read: Read.Optional },
  { name: 'kill_cooldown_secs', at: HeaderAt.KillCooldown, read: Read.Optional },
]);

const readSightings = rowReader<Sighting>(Object.prototype, SightingAt.Width, [
  { name: 'seat', at: SightingAt.Seat },
  { name: 'name', at: SightingAt.Seat, ...SEAT_NAME },
  { name: 'x', at: SightingAt.X },
  { name: 'y', at: SightingAt.Y },
  { name: 'room', at: SightingAt.Room, ...SYMBOL },
]);

const readTasks = rowReader<Task>(Object.prototype, TaskAt.Width, [
  { name: 'name', at: TaskAt.Name, ...SYMBOL },
  { name: 'x', at: TaskAt.X },
  { name: 'y', at: TaskAt.Y },
  { name: 'room', at: TaskAt.Room, ...SYMBOL },
  { name: 'status', at: TaskAt.Completed, read: Read.Name, names: ['pending', 'completed'], fetch: () => 'completed' },
]);
