//! Whom the player saw, where and when.

use std::collections::VecDeque;

use ccl_sdk::{Frame, Phase, Point, Seat, read};

/// Several rounds' worth; a round's first ones matter least.
const MOST_ENCOUNTERS: usize = 128;

/// An unbroken time with one seat in view.
#[derive(Clone, Copy)]
pub struct Encounter {
    pub seat: Seat,
    pub from_ms: u32,
    pub to_ms: u32,
    /// Where they were at the end of it.
    pub at: Point,
    is_over: bool,
}

#[derive(Default)]
pub struct Memory {
    /// Of this round, oldest first.
    pub encounters: VecDeque<Encounter>,
    /// The killer and the victim of each kill seen in the game, its own too.
    pub kills: Vec<(Seat, Seat)>,
    /// When the player heard a kill in this round, and from where. Each leaves one fewer alive.
    pub noises: Vec<(u32, Point)>,
    pub round_began_ms: u32,
    /// The last room that the player was in, corridors aside.
    pub room: &'static str,
    /// Where the player last was while wandering.
    pub at: Point,
    pub is_octopus_time: bool,
}

impl Memory {
    pub fn look(&mut self, frame: &Frame) {
        let is_wandering = frame.phase() == Phase::Wandering;
        for open in self.encounters.iter_mut().filter(|encounter| !encounter.is_over) {
            if let Some(player) = frame.player(open.seat).filter(|_| is_wandering) {
                (open.to_ms, open.at) = (frame.now_ms(), player.at);
            } else {
                open.is_over = true;
                if let Some(last) = read::last_seen(open.seat) {
                    (open.to_ms, open.at) = (last.time_ms, last.at);
                }
            }
        }
        if !is_wandering {
            return;
        }
        for player in frame.players() {
            if !self.encounters.iter().rev().any(|known| known.seat == player.seat && !known.is_over) {
                self.note(player.seat, player.at, frame.now_ms(), false);
            }
        }
        self.at = frame.at();
        if frame.room() != "hallway" {
            self.room = frame.room();
        }
    }

    /// Takes in what the host saw while a reflex had control.
    pub fn catch_up(&mut self, seats: &[Seat]) {
        for &seat in seats {
            let known_ms = self.last_encounter(seat).map_or(self.round_began_ms, |known| known.to_ms);
            if let Some(last) = read::last_seen(seat).filter(|last| last.time_ms > known_ms) {
                self.note(seat, last.at, last.time_ms, true);
            }
        }
    }

    pub fn saw_kill(&mut self, killer: Seat, victim: Seat) {
        self.kills.push((killer, victim));
    }

    pub fn killer_of(&self, victim: Seat) -> Option<Seat> {
        self.kills.iter().find(|&&(_, dead)| dead == victim).map(|&(killer, _)| killer)
    }

    pub fn last_encounter(&self, seat: Seat) -> Option<&Encounter> {
        self.encounters.iter().rfind(|encounter| encounter.seat == seat)
    }

    pub fn begin_round(&mut self, now_ms: u32) {
        self.encounters.clear();
        self.noises.clear();
        self.round_began_ms = now_ms;
    }

    fn note(&mut self, seat: Seat, at: Point, time_ms: u32, is_over: bool) {
        if self.encounters.len() == MOST_ENCOUNTERS {
            self.encounters.pop_front();
        }
        self.encounters.push_back(Encounter { seat, from_ms: time_ms, to_ms: time_ms, at, is_over });
    }
}

/// The seats that are alive, as far as the player knows.
pub fn living() -> Vec<Seat> {
    read::players().iter().filter(|player| player.alive).map(|player| player.seat).collect()
}
