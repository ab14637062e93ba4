//! Where each number is in a frame, counted in 64-bit floats.
//!
//! Generated from wit/deps/game/game.wit by tests/core/frame_layout.rs. Do not edit.

pub(crate) mod header {
    pub const TICK: usize = 0;
    pub const GAME_TIME: usize = 1;
    pub const PHASE: usize = 2;
    pub const OWN_SEAT: usize = 3;
    pub const ROLE: usize = 4;
    pub const FACTION: usize = 5;
    pub const ALIVE: usize = 6;
    pub const X: usize = 7;
    pub const Y: usize = 8;
    pub const ROOM: usize = 9;
    pub const MOVING: usize = 10;
    pub const DOING_A_TASK: usize = 11;
    pub const SECONDS_LEFT_OF_EITHER: usize = 12;
    pub const KILL_COOLDOWN: usize = 13;
    pub const TASKS_COMPLETED: usize = 14;
    pub const TASK_GOAL: usize = 15;
    pub const EMERGENCY_TASK: usize = 16;
    pub const EMERGENCY_SECONDS_LEFT: usize = 17;
    pub const EMERGENCY_X: usize = 18;
    pub const EMERGENCY_Y: usize = 19;
    pub const EMERGENCY_ROOM: usize = 20;
    pub const MEETING_SUB_PHASE: usize = 21;
    pub const CURRENT_SPEAKER: usize = 22;
    pub const MEETING_SECONDS_LEFT: usize = 23;
    pub const NUMBER_OF_PLAYERS: usize = 24;
    pub const NUMBER_OF_BODIES: usize = 25;
    pub const NUMBER_OF_TASKS: usize = 26;
    pub const NUMBER_OF_EVENTS: usize = 27;
    pub const EVENTS_LEFT_OUT: usize = 28;
    pub const WIDTH: usize = 29;
}

pub(crate) mod sighting {
    pub const SEAT: usize = 0;
    pub const X: usize = 1;
    pub const Y: usize = 2;
    pub const ROOM: usize = 3;
    pub const WIDTH: usize = 4;
}

pub(crate) mod task {
    pub const NAME: usize = 0;
    pub const X: usize = 1;
    pub const Y: usize = 2;
    pub const ROOM: usize = 3;
    pub const COMPLETED: usize = 4;
    pub const WIDTH: usize = 5;
}

pub(crate) mod event {
    pub const ID: usize = 0;
    pub const TYPE: usize = 1;
    pub const TICK: usize = 2;
    pub const THE_SEAT_THAT_ACTED: usize = 3;
    pub const THE_SEAT_ACTED_UPON: usize = 4;
    pub const WIDTH: usize = 5;
}
