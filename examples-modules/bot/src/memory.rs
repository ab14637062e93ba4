//! Whom the player saw in this round, where and when. Times are game time, in seconds.

use std::collections::VecDeque;

use ccl_sdk::{Frame, Point, Seat, read};

use crate::seats::{BySeat, Seats};

/// Over a minute of one seat in view, which is as far back as an inquest looks.
const MAX_GLIMPSES: usize = 160;
/// A glimpse this soon after the last two adds nothing, so it replaces the last.
const MIN_GLIMPSE_GAP_SECS: f64 = 0.5;
/// A player who was seen this near to a moment was in view at that moment.
const SAME_MOMENT_SECS: f64 = 0.6;
/// Who stays within this many kill ranges has had the chance to strike.
const TEMPTING_RANGES: f64 = 2.0;
/// A longer gap between two looks means that something else had control, and nothing was watched.
const MAX_WATCH_GAP_SECS: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct Glimpse {
    pub secs: f64,
    pub at: Point,
}

/// Where one player was, oldest first.
#[derive(Default)]
pub struct Track(VecDeque<Glimpse>);

#[derive(Clone, Copy, Debug)]
pub struct Kill {
    pub killer: Seat,
    pub victim: Seat,
    pub secs: f64,
}

#[derive(Default)]
pub struct Memory {
    pub began_secs: f64,
    /// When the round's first cooldown ends, and someone can die.
    pub armed_secs: f64,
    pub own: Track,
    pub others: BySeat<Track>,
    /// The kills that the player heard, each with where the player stood.
    pub noises: Vec<Glimpse>,
    /// The kills that the player saw, its own too.
    pub kills: Vec<Kill>,
    /// When each body first came into view.
    pub found_secs: BySeat<Option<f64>>,
    /// How long each seat was alone with the player, and near, while kills were ready.
    pub spared_secs: BySeat<f64>,
    /// The rooms that the player was in, corridors aside, each with the last time there.
    pub rooms: Vec<(&'static str, f64)>,
    in_view: Seats,
}

impl Memory {
    pub fn of_round(began_secs: f64) -> Self {
        Self { began_secs, armed_secs: began_secs + read::ranges().kill_cooldown_secs, ..Self::default() }
    }

    pub fn look(&mut self, frame: &Frame) {
        let (secs, at) = (secs_of(frame.now_ms()), frame.at());
        let watched_secs = self.own.last().map_or(0.0, |last| secs - last.secs);
        let mut in_view = Seats::NONE;
        for player in frame.players() {
            in_view = in_view | Seats::of(player.seat);
            self.others[player.seat].push(Glimpse { secs, at: player.at });
            let was_alone = self.in_view == Seats::of(player.seat);
            let is_near = at.is_within(read::ranges().kill_range * TEMPTING_RANGES, player.at);
            if was_alone && is_near && secs > self.armed_secs && watched_secs <= MAX_WATCH_GAP_SECS {
                self.spared_secs[player.seat] += watched_secs.min(secs - self.armed_secs);
            }
        }
        self.catch_up(self.in_view - in_view, secs);
        self.in_view = in_view;
        for body in frame.bodies() {
            self.found_secs[body.seat].get_or_insert(secs);
        }
        self.own.push(Glimpse { secs, at });
        let room = frame.room();
        if room != "hallway" {
            self.rooms.retain(|&(earlier, _)| earlier != room);
            self.rooms.push((room, secs));
        }
    }

    /// Takes in what the host saw of these seats while the module slept, up to a time.
    pub fn catch_up(&mut self, seats: Seats, until_secs: f64) {
        for seat in seats.iter() {
            let Some(last) = read::last_seen(seat) else { continue };
            let secs = secs_of(last.time_ms);
            let known_secs = self.others[seat].last().map_or(self.began_secs, |known| known.secs);
            if known_secs < secs && secs <= until_secs {
                self.others[seat].push(Glimpse { secs, at: last.at });
            }
        }
    }

    pub fn kill_of(&self, victim: Seat) -> Option<Kill> {
        self.kills.iter().copied().find(|kill| kill.victim == victim)
    }

    /// The seats that were in view at or after a time.
    pub fn seen_since(&self, seats: Seats, secs: f64) -> Seats {
        seats.such_that(|seat| self.others[seat].last().is_some_and(|last| last.secs >= secs))
    }
}

impl Track {
    fn push(&mut self, glimpse: Glimpse) {
        let last_but_one = self.0.len().checked_sub(2).map(|index| self.0[index]);
        if last_but_one.is_some_and(|earlier| glimpse.secs - earlier.secs < MIN_GLIMPSE_GAP_SECS) {
            self.0.pop_back();
        } else if self.0.len() == MAX_GLIMPSES {
            self.0.pop_front();
        }
        self.0.push_back(glimpse);
    }

    pub fn last(&self) -> Option<Glimpse> {
        self.0.back().copied()
    }

    /// The move between the last two glimpses, if they were close together in time.
    pub fn last_step(&self) -> Option<Point> {
        let mut newest = self.0.iter().rev();
        let (last, earlier) = (newest.next()?, newest.next()?);
        (last.secs - earlier.secs <= MAX_WATCH_GAP_SECS).then(|| last.at - earlier.at)
    }

    /// The last glimpse up to a time, and the first after it.
    pub fn around(&self, secs: f64) -> [Option<Glimpse>; 2] {
        let after = self.0.partition_point(|glimpse| glimpse.secs <= secs);
        [after.checked_sub(1).map(|before| self.0[before]), self.0.get(after).copied()]
    }

    /// Where the player was at a time, if in view then.
    pub fn at(&self, secs: f64) -> Option<Point> {
        let gap = |glimpse: &Glimpse| (glimpse.secs - secs).abs();
        let nearest = self.around(secs).into_iter().flatten().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        (gap(&nearest) <= SAME_MOMENT_SECS).then_some(nearest.at)
    }

    pub fn since(&self, secs: f64) -> impl DoubleEndedIterator<Item = Glimpse> {
        self.0.range(self.0.partition_point(|glimpse| glimpse.secs < secs)..).copied()
    }
}

pub fn secs_of(time_ms: u32) -> f64 {
    f64::from(time_ms) / 1000.0
}
