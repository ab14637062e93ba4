//! When a death can have happened, and who could have walked to it in time.

use std::cell::RefCell;

use ccl_sdk::{Point, Seat, read};

use super::Case;
use crate::memory::{Glimpse, Memory, Track};

/// A body is seldom left unfound for longer.
const MAX_WINDOW_SECS: f64 = 60.0;
/// The times of death that are tried: one a second, in most rounds.
const MAX_MOMENTS: usize = 24;
/// The player's own place is known only to about a second's walk, so earshot is counted short by this share.
const SURE_EARSHOT_SHARE: f64 = 0.85;
/// The odds of what walking times rule out. It is not 0, since a clock or a sighting may be off.
const RULED_OUT: f64 = 0.02;
/// However close a sighting is, it is not the sight of the kill.
const MAX_ODDS: f64 = 14.0;
/// Between a corridor, where the floor in reach grows as the distance, and a hall, where it grows as the square.
const FLOOR_GROWTH: f64 = 1.5;
/// A killer leaves the body, and most who walk towards it are about to find it.
const LEAVING_ODDS: f64 = 1.6;
const NOT_LEAVING_ODDS: f64 = 0.3;
/// Which way someone was heading is judged over this long.
const HEADING_SECS: f64 = 1.5;
/// Between two glimpses this close together, a player was in view throughout.
const WATCHED_SECS: f64 = 1.2;
/// Players stop for tasks and turn back, so they stray from a place at about this share of their speed.
const STRAY_SHARE: f64 = 0.6;
/// A room whose middle is more than this many vision radii from a place, on foot, is far from it.
const FAR_RADII: f64 = 2.5;
/// A walk is seldom more than this many times the straight line.
const MAX_DETOUR: f64 = 2.0;

/// One death, or one claim, set against the player's sightings.
pub struct Inquest {
    /// The times at which it may have happened.
    pub moments: Vec<f64>,
    place: Option<Place>,
    /// The walks to the place that are known, since the same glimpse is asked about for many moments.
    walks: RefCell<Vec<(Point, f64)>>,
}

#[derive(Clone, Copy)]
enum Place {
    Exact(Point),
    /// Somewhere in earshot of this point.
    Heard(Point),
    /// Somewhere that the victim could reach from this sighting.
    After(Glimpse),
}

impl Inquest {
    /// Of the reported body.
    pub fn of_body(case: &Case, memory: &Memory) -> Self {
        let Some(body) = case.place else { return Self::of_unreported(case.victim, case, memory, None) };
        let mut inquest = Self::at(body, Vec::new());
        let ranges = read::ranges();
        let arrival = |last: Glimpse| last.secs + inquest.walk_from(last.at) / ranges.speed;
        let to_secs = memory.found_secs[case.victim].unwrap_or(case.secs);
        let from_secs = memory.others[case.victim].last().map_or(0.0, arrival).min(to_secs);
        let could_be_it =
            |noise: &&Glimpse| noise.secs >= from_secs - 1.0 && noise.at.is_within(ranges.audio_radius, body);
        let heard: Vec<_> = memory.noises.iter().filter(could_be_it).map(|noise| noise.secs).collect();
        let all = moments(from_secs.max(earliest_secs(case, memory)), to_secs);
        let earshot = ranges.audio_radius * SURE_EARSHOT_SHARE;
        let is_unheard = |secs: &f64| memory.own.at(*secs).is_none_or(|own| !own.is_within(earshot, body));
        let unheard: Vec<_> = all.iter().copied().filter(is_unheard).collect();
        inquest.moments = match memory.kill_of(case.victim) {
            Some(kill) => vec![kill.secs],
            None if !heard.is_empty() => heard,
            None if !unheard.is_empty() => unheard,
            None => all,
        };
        inquest
    }

    /// Of a death whose place is not known. `noise` is a kill that the player heard, and cannot otherwise explain.
    pub fn of_unreported(victim: Seat, case: &Case, memory: &Memory, noise: Option<Glimpse>) -> Self {
        let last = memory.others[victim].last();
        let from_secs = last.map_or(0.0, |last| last.secs).max(earliest_secs(case, memory));
        let (moments, place) = match noise {
            Some(noise) => (vec![noise.secs], Some(Place::Heard(noise.at))),
            None => (moments(from_secs, case.secs), last.map(Place::After)),
        };
        Self { moments, place, walks: RefCell::default() }
    }

    /// Of anyone's being at a place, at one of these times.
    pub fn at(place: Point, moments: Vec<f64>) -> Self {
        Self { moments, place: Some(Place::Exact(place)), walks: RefCell::default() }
    }

    /// How much likelier these sightings are of the killer than of anyone else.
    pub fn odds(&self, track: &Track, is_reporter: bool) -> f64 {
        let sum: f64 = self.moments.iter().map(|&secs| self.odds_at(secs, track, is_reporter)).sum();
        sum / self.moments.len() as f64
    }

    /// Whether the player of this track can have been within `reach` of the place, at any of the moments.
    pub fn allows(&self, track: &Track, reach: f64) -> bool {
        let fits = |secs: f64, glimpse: Glimpse| self.is_within(reach + stride(secs, glimpse), glimpse.at);
        self.moments.iter().any(|&secs| track.around(secs).into_iter().flatten().all(|it| fits(secs, it)))
    }

    /// The share of the moments at which the player of this track was in view.
    pub fn share_in_view(&self, track: &Track) -> f64 {
        self.moments.iter().filter(|&&secs| track.at(secs).is_some()).count() as f64
            / self.moments.len() as f64
    }

    pub fn is_far_from(&self, room: &read::Room) -> bool {
        !self.is_within(FAR_RADII * read::ranges().vision_radius, room.centre)
    }

    /// Whether the place is within a walk of this length. A route is costly, and the straight line often settles it.
    fn is_within(&self, walk: f64, from: Point) -> bool {
        let straight = self.point().map_or(0.0, |to| from.distance(to));
        straight <= walk && (straight * MAX_DETOUR <= walk || self.walk_from(from) <= walk)
    }

    fn point(&self) -> Option<Point> {
        self.place.map(|(Place::Exact(at) | Place::Heard(at) | Place::After(Glimpse { at, .. }))| at)
    }

    fn walk_from(&self, from: Point) -> f64 {
        let Some(to) = self.point() else { return 0.0 };
        if let Some(&(_, walk)) = self.walks.borrow().iter().find(|(known, _)| *known == from) {
            return walk;
        }
        // A walk may start beside a wall but not end there, and either point may be beside one.
        let walk = read::walking_distance(from, to).or_else(|| read::walking_distance(to, from));
        let walk = walk.unwrap_or_else(|| from.distance(to));
        self.walks.borrow_mut().push((from, walk));
        walk
    }

    fn odds_at(&self, secs: f64, track: &Track, is_reporter: bool) -> f64 {
        let ranges = read::ranges();
        let [before, after] = track.around(secs);
        let is_watched =
            before.zip(after).is_some_and(|(before, after)| after.secs - before.secs <= WATCHED_SECS);
        let slack = match self.place {
            Some(Place::Exact(_)) => 0.0,
            // The player would have seen a kill by someone in view.
            _ if is_watched => return RULED_OUT,
            Some(Place::Heard(_)) => ranges.audio_radius,
            Some(Place::After(last)) => stride(secs, last) * STRAY_SHARE,
            None => return 1.0,
        };
        let extent = extent();
        let mut odds: f64 = 1.0;
        for (glimpse, is_after) in [(before, false), (after, true)] {
            let Some(glimpse) = glimpse else { continue };
            let reach = ranges.kill_range + slack + stride(secs, glimpse);
            if reach >= extent * 1.5 {
                continue;
            }
            if !self.is_within(reach, glimpse.at) {
                if slack == 0.0 {
                    return RULED_OUT;
                }
                odds *= NOT_LEAVING_ODDS;
                continue;
            }
            // The less floor is in reach, the less likely is an innocent player to be on it.
            let nearness = (extent / reach).max(1.0).powf(FLOOR_GROWTH);
            odds *= match is_after {
                // Whoever reports has walked up to the body, guilty or not.
                true if is_reporter => 1.0,
                true if slack == 0.0 => nearness * self.heading_odds(track, glimpse),
                _ => nearness,
            };
        }
        odds.min(MAX_ODDS)
    }

    fn heading_odds(&self, track: &Track, first: Glimpse) -> f64 {
        let later = track.since(first.secs).take_while(|it| it.secs <= first.secs + HEADING_SECS).last();
        match later.filter(|later| later.secs > first.secs) {
            Some(later) if self.walk_from(later.at) > self.walk_from(first.at) => LEAVING_ODDS,
            Some(_) => NOT_LEAVING_ODDS,
            None => 1.0,
        }
    }
}

/// How far a player can walk between a glimpse and a time.
fn stride(secs: f64, glimpse: Glimpse) -> f64 {
    (glimpse.secs - secs).abs() * read::ranges().speed
}

/// The walk that brings most of the floor into reach: the side of a square as large as the map.
fn extent() -> f64 {
    let ranges = read::ranges();
    let rooms = read::rooms().len() as f64;
    // A room and its corridors take up about this much, on maps that suit the vision radius.
    (rooms.sqrt() * ranges.vision_radius * 1.6).max(ranges.audio_radius * 2.0)
}

/// When the first kill of the round can have been.
pub fn earliest_secs(case: &Case, memory: &Memory) -> f64 {
    let first_known =
        memory.noises.iter().map(|noise| noise.secs).chain(memory.kills.iter().map(|it| it.secs));
    // A scenario may shorten the first cooldown, and then a death comes before it should.
    let is_early = first_known.fold(case.secs, f64::min) < memory.armed_secs - 1.0;
    let armed_secs = if is_early { memory.began_secs } else { memory.armed_secs };
    armed_secs.max(case.secs - MAX_WINDOW_SECS)
}

/// Evenly spaced times in a span. There is always one.
pub fn moments(from_secs: f64, to_secs: f64) -> Vec<f64> {
    let span = (to_secs - from_secs).max(0.0);
    let count = (span.ceil() as usize).clamp(1, MAX_MOMENTS);
    (0..count).map(|index| to_secs - span * (index as f64 + 0.5) / count as f64).collect()
}
