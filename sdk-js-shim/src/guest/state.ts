import type { Emergency, GameState, Meeting, Player, Sighting, Task, TaskProgress, You } from '../state.ts';
import { players } from './api.ts';
import { HeaderAt, SightingAt, TaskAt } from './layout.ts';
import { nameOf, nameOfSeat, seats, symbols } from './names.ts';
import { pinShapes } from './pinned-shapes.ts';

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

  constructor(numbers: Float64Array) {
    this.numbers = numbers;
  }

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
    return (this.self ??= readYou(this.numbers));
  }

  get visible_players(): Sighting[] {
    return (this.players ??= readSightings(this.numbers, 0, this.numbers[HeaderAt.NumberOfPlayers]));
  }

  get nearby_corpses(): Sighting[] {
    const n = this.numbers;
    return (this.bodies ??= readSightings(n, n[HeaderAt.NumberOfPlayers], n[HeaderAt.NumberOfBodies]));
  }

  get your_tasks(): Task[] {
    return (this.tasks ??= readTasks(this.numbers));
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

// `| 0` makes an integer of a float, without which indexing takes the engine's slow path.

function readYou(n: Float64Array): You {
  const seat = n[HeaderAt.OwnSeat] | 0;
  const remaining = n[HeaderAt.SecondsLeftOfEither];
  const cooldown = n[HeaderAt.KillCooldown];
  return {
    seat,
    name: seats[seat] ?? nameOfSeat(seat),
    role: symbols[n[HeaderAt.Role] | 0] ?? nameOf(n[HeaderAt.Role]),
    faction: symbols[n[HeaderAt.Faction] | 0] ?? nameOf(n[HeaderAt.Faction]),
    is_alive: !!n[HeaderAt.Alive],
    x: n[HeaderAt.X],
    y: n[HeaderAt.Y],
    room: symbols[n[HeaderAt.Room] | 0] ?? nameOf(n[HeaderAt.Room]),
    currently_moving: !!n[HeaderAt.Moving],
    doing_task: !!n[HeaderAt.DoingATask],
    remaining_secs: remaining < 0 ? null : remaining,
    kill_cooldown_secs: cooldown < 0 ? null : cooldown,
  };
}

function readSightings(n: Float64Array, rowsBefore: number, count: number): Sighting[] {
  const rows: Sighting[] = [];
  let at = (HeaderAt.Width + rowsBefore * SightingAt.Width) | 0;
  for (let row = 0, end = count | 0; row < end; row++, at += SightingAt.Width) {
    const seat = n[at + SightingAt.Seat] | 0;
    const room = n[at + SightingAt.Room] | 0;
    rows[row] = {
      seat,
      name: seats[seat] ?? nameOfSeat(seat),
      x: n[at + SightingAt.X],
      y: n[at + SightingAt.Y],
      room: symbols[room] ?? nameOf(room),
    };
  }
  return rows;
}

function readTasks(n: Float64Array): Task[] {
  const rows: Task[] = [];
  let at = (HeaderAt.Width + (n[HeaderAt.NumberOfPlayers] + n[HeaderAt.NumberOfBodies]) * SightingAt.Width) | 0;
  for (let row = 0, end = n[HeaderAt.NumberOfTasks] | 0; row < end; row++, at += TaskAt.Width) {
    rows[row] = {
      name: nameOf(n[at + TaskAt.Name]),
      x: n[at + TaskAt.X],
      y: n[at + TaskAt.Y],
      room: nameOf(n[at + TaskAt.Room]),
      status: n[at + TaskAt.Completed] ? 'completed' : 'pending',
    };
  }
  return rows;
}

// The fields of a sighting, a task and `you`, in the order in which the functions above give them.
pinShapes('seat name x y room');
pinShapes('name x y room status');
pinShapes('seat name role faction is_alive x y room currently_moving doing_task remaining_secs kill_cooldown_secs');
