// What a reel is made of. host/page/src/entry.rs has the same shapes.

export type Seat = number;
export type Spot = [x: number, y: number];

/** In place of a seat: the game as a whole, and the view that shows everything. */
export const WORLD = 0;

export interface Room {
  id: string;
  polygon: Spot[];
  tasks: { name: string; at: Spot; kind: 'task' | 'sabotage' | 'emergency' }[];
}

export interface Setup {
  map: { rooms: Room[] };
  ranges: { tick_ms: number; speed: number; vision_radius: number };
  names: string[];
  everything: boolean;
}

/** Each type of event has only some of these. */
export interface GameEvent {
  type: string;
  seat?: Seat;
  killer_seat?: Seat | null;
  victim_seat?: Seat;
  reporter_seat?: Seat;
  speaker_seat?: Seat;
  voter_seat?: Seat;
  target_seat?: Seat | null;
  exiled_seat?: Seat | null;
  dead_seats?: Seat[];
  teammates_seats?: Seat[];
  tally_seats?: Record<string, number>;
  roles?: { seat: Seat; role: string }[];
  text?: string;
  room?: string;
  x?: number;
  y?: number;
  remaining_secs?: number;
  winner?: string;
  reason?: string;
}

export interface Job {
  layer: string;
  behavior: string;
  inputs: object;
  trigger: string | null;
  remaining_secs: number | null;
}

export interface Mark {
  shape: string;
  points: { x: number; y: number }[];
  label: string;
}

export const NOTE_KINDS = ['control', 'action', 'refused', 'visual', 'log', 'fault', 'model'] as const;

export interface Note {
  kind: (typeof NOTE_KINDS)[number];
  module: string | null;
  title: string;
  detail: unknown;
}

export interface Topics {
  setup: Setup;
  own: true;
  focus: true;
  clock: number;
  role: string;
  at: Spot | null;
  body: Spot | null;
  working: boolean;
  sees: { players: Seat[]; bodies: Seat[] };
  tasks: [name: string, at: Spot][];
  progress: { completed: number; goal: number };
  emergency: { at: Spot; room: string; secs: number } | null;
  meeting: { sub_phase: 'speech' | 'vote'; speaker: Seat | null; secs: number | null } | null;
  stack: { in_control: string | null; why_none: string | null; layers: Job[] };
  marks: Mark[];
  news: GameEvent;
  event: GameEvent;
  aside: string;
  note: Note;
  fuel: Record<string, number>;
  false_claims: string[];
  cut: boolean;
}

export type Entry = [tick: number, seat: Seat, topic: Partial<Topics>];
