//! Walking, and what it brings into sight.

use std::collections::VecDeque;

use ccl_game::{Map, Point, Seat};
use serde::{Deserialize, Serialize};

use crate::player::{Activity, Life, Seats};
use crate::{Accepted, Game, Refusal, SEATS};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Walk {
    /// The walker's place before rounding.
    exact: Point,
    waypoints: VecDeque<Point>,
    stop_on_player: bool,
    pub end_tick: u32,
}

impl Game {
    pub(crate) fn start_walk(
        &mut self,
        seat: Seat,
        to: Point,
        stop_on_player: bool,
    ) -> Result<Accepted, Refusal> {
        let (map, from) = (self.rules.map(), self.player(seat).at);
        let route = match map.route(from, to) {
            Some(route) => route,
            // A move to one's own place is how the wire says "stop", so it works right beside a wall too.
            None if from == to => ccl_game::map::Route { waypoints: vec![to], length: 0.0 },
            None if map.is_walkable(to) => return Err(Refusal::PathNotFound),
            None => return Err(Refusal::InvalidPositionBlocked),
        };
        let ticks = (route.length / self.rules.units_per_tick()).ceil() as u32;
        let end_tick = self.world.tick.saturating_add(ticks);
        let walk = Walk { exact: from, waypoints: route.waypoints.into(), stop_on_player, end_tick };
        self.player_mut(seat).activity = if ticks == 0 { Activity::Idle } else { Activity::Walking(walk) };
        let distance = (route.length * 10.0).round() / 10.0;
        Ok(Accepted { duration_secs: Some(self.rules.secs(ticks)), distance: Some(distance) })
    }

    pub(crate) fn walk(&mut self) {
        let (map, stride) = (self.rules.map(), self.rules.units_per_tick());
        let mut moved = Seats::NONE;
        let mut seen_before = [Seats::NONE; *SEATS.end()];
        for (player, seen) in self.world.players.iter_mut().zip(&mut seen_before) {
            *seen = player.in_sight;
            let Activity::Walking(walk) = &mut player.activity else { continue };
            let arrives = self.world.tick >= walk.end_tick;
            player.at = walk.step(map, if arrives { f64::INFINITY } else { stride });
            if let Some(room) = map.room_at(player.at).filter(|room| **room != player.room) {
                player.room = room.clone();
            }
            if arrives {
                player.activity = Activity::Idle;
            }
            moved.set(player.seat, true);
        }
        if moved != Seats::NONE {
            self.update_sight(moved);
            self.seats().zip(seen_before).for_each(|(seat, seen)| self.stop_at_newcomer(seat, seen));
        }
    }

    fn stop_at_newcomer(&mut self, seat: Seat, seen_before: Seats) {
        let player = self.player(seat);
        if matches!(player.activity, Activity::Walking(Walk { stop_on_player: true, .. }))
            && self.living().any(|other| player.in_sight.has(other.seat) && !seen_before.has(other.seat))
        {
            self.player_mut(seat).activity = Activity::Idle;
        }
    }

    pub(crate) fn update_sight(&mut self, moved: Seats) {
        let (map, radius) = (self.rules.map(), self.rules.settings().vision_radius);
        let mut rest = self.world.players.as_mut_slice();
        while let Some((one, others)) = rest.split_first_mut() {
            for other in others.iter_mut().filter(|other| moved.has(one.seat) || moved.has(other.seat)) {
                let sees = one.life != Life::Gone
                    && other.life != Life::Gone
                    && one.at.is_within(radius, other.at)
                    && map.has_line_of_sight(one.at, other.at);
                one.in_sight.set(other.seat, sees);
                other.in_sight.set(one.seat, sees);
            }
            rest = others;
        }
    }
}

impl Walk {
    /// Goes this far, or to the end, and gives the place to show.
    fn step(&mut self, map: &Map, mut units: f64) -> Point {
        while let Some(&next) = self.waypoints.front() {
            let gap = self.exact.distance(next);
            if gap > units {
                self.exact = self.exact + (next - self.exact) * (units / gap);
                // Where a walk grazes a corner, rounding could put the walker inside the wall.
                let rounded = self.exact.rounded();
                return if map.has_line_of_sight(rounded, self.exact) { rounded } else { self.exact };
            }
            units -= gap;
            self.exact = next;
            self.waypoints.pop_front();
        }
        self.exact
    }
}
