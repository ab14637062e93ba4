// Where each number is in a frame, counted in 64-bit floats.
// Generated from wit/deps/game/game.wit by tests/core/frame_layout.rs. Do not edit.
// The bundler inlines enums, which matters in an interpreter.

export const enum HeaderAt {
  Tick = 0,
  GameTime = 1,
  Phase = 2,
  OwnSeat = 3,
  Role = 4,
  Faction = 5,
  Alive = 6,
  X = 7,
  Y = 8,
  Room = 9,
  Moving = 10,
  DoingATask = 11,
  SecondsLeftOfEither = 12,
  KillCooldown = 13,
  TasksCompleted = 14,
  TaskGoal = 15,
  EmergencyTask = 16,
  EmergencySecondsLeft = 17,
  EmergencyX = 18,
  EmergencyY = 19,
  EmergencyRoom = 20,
  MeetingSubPhase = 21,
  CurrentSpeaker = 22,
  MeetingSecondsLeft = 23,
  NumberOfPlayers = 24,
  NumberOfBodies = 25,
  NumberOfTasks = 26,
  NumberOfEvents = 27,
  EventsLeftOut = 28,
  Width = 29,
}

export const enum SightingAt {
  Seat = 0,
  X = 1,
  Y = 2,
  Room = 3,
  Width = 4,
}

export const enum TaskAt {
  Name = 0,
  X = 1,
  Y = 2,
  Room = 3,
  Completed = 4,
  Width = 5,
}

export const enum EventAt {
  Id = 0,
  Type = 1,
  Tick = 2,
  TheSeatThatActed = 3,
  TheSeatActedUpon = 4,
  Width = 5,
}
