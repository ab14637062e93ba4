import type { Emergency, GameState, Meeting, Player, Sighting, Task, TaskProgress, You } from '../state.ts';
import { players } from './api.ts';
import { At, Width } from './layout.ts';
import { nameOf, nameOfSeat, seats, symbols } from './names.ts';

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
    return this.numbers[At.Tick];
  }

  get time_ms(): number {
    return this.numbers[At.TimeMs];
  }

  get phase(): string {
    return nameOf(this.numbers[At.Phase]);
  }

  get you(): You {
    return (this.self ??= readYou(this.numbers));
  }

  get visible_players(): Sighting[] {
    return (this.players ??= readSightings(this.numbers, 0, this.numbers[At.PlayerCount]));
  }

  get nearby_corpses(): Sighting[] {
    return (this.bodies ??= readSightings(this.numbers, this.numbers[At.PlayerCount], this.numbers[At.BodyCount]));
  }

  get your_tasks(): Task[] {
    return (this.tasks ??= readTasks(this.numbers));
  }

  get emergency(): Emergency | null {
    const n = this.numbers;
    if (n[At.EmergencyTask] < 0) return null;
    return {
      task_name: nameOf(n[At.EmergencyTask]),
      remaining_secs: n[At.EmergencySecs],
      x: n[At.EmergencyX],
      y: n[At.EmergencyY],
      room: nameOf(n[At.EmergencyRoom]),
    };
  }

  get task_progress(): TaskProgress {
    return { completed: this.numbers[At.TasksCompleted], goal: this.numbers[At.TaskGoal] };
  }

  get all_players(): Player[] {
    return (this.roster ??= players());
  }

  get meeting(): Meeting | null {
    const n = this.numbers;
    if (n[At.SubPhase] < 0) return null;
    const speaker = n[At.Speaker] | 0;
    return {
      sub_phase: nameOf(n[At.SubPhase]),
      current_speaker: speaker < 0 ? null : nameOfSeat(speaker),
      current_speaker_seat: speaker < 0 ? null : speaker,
      remaining_secs: n[At.MeetingSecs] < 0 ? null : n[At.MeetingSecs],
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
  const seat = n[At.Seat] | 0;
  const remaining = n[At.RemainingSecs];
  const cooldown = n[At.KillCooldownSecs];
  return {
    seat,
    name: seats[seat] ?? nameOfSeat(seat),
    role: symbols[n[At.Role] | 0] ?? nameOf(n[At.Role]),
    faction: symbols[n[At.Faction] | 0] ?? nameOf(n[At.Faction]),
    is_alive: !!n[At.Alive],
    x: n[At.X],
    y: n[At.Y],
    room: symbols[n[At.Room] | 0] ?? nameOf(n[At.Room]),
    currently_moving: !!n[At.Moving],
    doing_task: !!n[At.DoingTask],
    remaining_secs: remaining < 0 ? null : remaining,
    kill_cooldown_secs: cooldown < 0 ? null : cooldown,
  };
}

function readSightings(n: Float64Array, rowsBefore: number, count: number): Sighting[] {
  const rows: Sighting[] = [];
  let at = (At.Rows + rowsBefore * Width.Sighting) | 0;
  for (let row = 0, end = count | 0; row < end; row++, at += Width.Sighting) {
    const seat = n[at] | 0;
    const room = n[at + 3] | 0;
    rows[row] = {
      seat,
      name: seats[seat] ?? nameOfSeat(seat),
      x: n[at + 1],
      y: n[at + 2],
      room: symbols[room] ?? nameOf(room),
    };
  }
  return rows;
}

function readTasks(n: Float64Array): Task[] {
  const rows: Task[] = [];
  let at = (At.Rows + (n[At.PlayerCount] + n[At.BodyCount]) * Width.Sighting) | 0;
  for (let row = 0, end = n[At.TaskCount] | 0; row < end; row++, at += Width.Task) {
    rows[row] = {
      name: nameOf(n[at]),
      x: n[at + 1],
      y: n[at + 2],
      room: nameOf(n[at + 3]),
      status: n[at + 4] ? 'completed' : 'pending',
    };
  }
  return rows;
}
