//! Tells when another player keeps behind the walking player.

use ccl_sdk::{Frame, Observation, Perception, Phase, Point, Seat, Sleep};
use serde::{Deserialize, Serialize};

/// How often those in view are looked at.
const GLANCE_SECS: f64 = 1.0;
/// A follower drops out of view at each corner, for about this long at most.
const GAP_MS: u32 = 3000;

#[derive(Deserialize)]
struct Inputs {
    secs: f64,
}

#[derive(Serialize)]
struct Tail {
    seat: Seat,
    secs: u32,
    distance: u32,
}

struct Track {
    seat: Seat,
    at: Point,
    seen_ms: u32,
    behind_ms: u32,
    told: bool,
}

struct Tailing {
    enough_ms: u32,
    tracks: Vec<Track>,
    /// Where the player was at the last look.
    was_at: Point,
}

impl Perception for Tailing {
    type Inputs = Inputs;

    fn start(Inputs { secs }: Inputs) -> Self {
        Self { enough_ms: (secs * 1000.0) as u32, tracks: Vec::new(), was_at: Point::default() }
    }

    fn observe(&mut self, frame: &Frame) -> Observation {
        let (now_ms, here) = (frame.now_ms(), frame.at());
        let was_at = std::mem::replace(&mut self.was_at, here);
        let same_round = frame.phase() == Phase::Wandering && frame.event("meeting_ended").is_none();
        self.tracks.retain(|track| same_round && now_ms - track.seen_ms <= GAP_MS);
        let mut news = Observation::new();
        for player in frame.strangers() {
            let Some(track) = self.tracks.iter_mut().find(|track| track.seat == player.seat) else {
                self.tracks.push(Track {
                    seat: player.seat,
                    at: player.at,
                    seen_ms: now_ms,
                    behind_ms: 0,
                    told: false,
                });
                continue;
            };
            let walked_away = here.distance(track.at) > was_at.distance(track.at);
            let came_after = player.at.distance(here) < track.at.distance(here);
            if walked_away && came_after {
                track.behind_ms += now_ms - track.seen_ms;
            }
            (track.at, track.seen_ms) = (player.at, now_ms);
            if track.behind_ms >= self.enough_ms && !std::mem::replace(&mut track.told, true) {
                let distance = here.distance(player.at) as u32;
                news.emit(
                    "visual.tailing",
                    Tail { seat: track.seat, secs: track.behind_ms / 1000, distance },
                );
            }
        }
        news.with_sleep(match self.tracks.len() {
            0 => Sleep::until_event(&["view_changed"]),
            _ => Sleep::for_secs(frame, GLANCE_SECS),
        })
    }
}

ccl_sdk::export!(perception: Tailing);

#[cfg(test)]
mod tests {
    use ccl_sdk::testing::Scene;

    use super::*;

    /// The player walks east for six seconds, with seat 3 this far ahead.
    fn told(lead: f64) -> Vec<String> {
        let (mut scene, mut tailing) = (Scene::new(), Tailing::start(Inputs { secs: 3.0 }));
        let look = |step: u8| {
            let x = 200.0 + 100.0 * f64::from(step);
            tailing.observe(&scene.pass_secs(0.9).at(x, 200.0).player(3, x + lead, 200.0).frame()).events
        };
        (0..=6).flat_map(look).map(|event| event.payload).collect()
    }

    #[test]
    fn tells_once_of_one_who_keeps_behind() {
        assert_eq!(told(-150.0), [r#"{"seat":3,"secs":3,"distance":150}"#]);
    }

    #[test]
    fn one_who_walks_ahead_is_not_following() {
        assert!(told(150.0).is_empty());
    }
}
