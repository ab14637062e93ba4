// Where things are in a frame, counted in 64-bit floats. wit/deps/game/game.wit is the source.
// The bundler inlines enums, which matters in an interpreter.

export const enum At {
  Tick,
  TimeMs,
  Phase,
  Seat,
  Role,
  Faction,
  Alive,
  X,
  Y,
  Room,
  Moving,
  DoingTask,
  RemainingSecs,
  KillCooldownSecs,
  TasksCompleted,
  TaskGoal,
  EmergencyTask,
  EmergencySecs,
  EmergencyX,
  EmergencyY,
  EmergencyRoom,
  SubPhase,
  Speaker,
  MeetingSecs,
  PlayerCount,
  BodyCount,
  TaskCount,
  EventCount,
  EventsLeftOut,
  Rows,
}

/* oxlint-disable no-duplicate-enum-values -- these are widths, not tags */
export const enum Width {
  Sighting = 4,
  Task = 5,
  Event = 5,
}
