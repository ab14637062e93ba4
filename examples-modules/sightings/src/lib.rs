//! Tells who comes into view and who leaves it, and where the player goes.

use ccl_sdk::{Frame, NoInputs, Observation, Perception, Phase, Point, Seat, Sleep, read};

/// Nothing announces the start of a walk or a new room. No room is crossed faster than this.
const GLANCE_SECS: f64 = 1.0;
/// A player at the edge of the view flickers in and out, so one has left only after this long unseen.
const LEFT_AFTER_MS: u32 = 1000;

#[derive(serde::Serialize)]
struct Place {
    seat: Seat,
    room: &'static str,
    x: i32,
    y: i32,
}

fn place(seat: Seat, room: &'static str, at: Point) -> Place {
    Place { seat, room, x: at.x.round() as i32, y: at.y.round() as i32 }
}

#[derive(Default)]
struct Sightings {
    /// Those who have appeared, and not yet left.
    present: Vec<Seat>,
    /// The player's room, and where they last stood still. None at the start of a round, when
    /// everyone is gathered and that is no news.
    own: Option<(&'static str, Point)>,
}

impl Perception for Sightings {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self::default()
    }

    fn observe(&mut self, frame: &Frame) -> Observation {
        let mut news = Observation::new();
        if frame.phase() != Phase::Wandering {
            self.own = None;
            return news.with_sleep(Sleep::until_event(&["meeting_ended"]));
        }
        let mut stood = frame.at();
        if let Some((room, last_stood)) = self.own {
            self.tell_of_others(frame, &mut news);
            let here = || place(frame.seat(), frame.room(), frame.at());
            if frame.room() != room && frame.room() != "hallway" {
                news.emit("visual.room_entered", here());
            }
            if frame.is_moving() {
                stood = last_stood;
            } else if stood != last_stood {
                news.emit("visual.stopped", here());
            }
        } else {
            self.present = frame.players().map(|player| player.seat).collect();
        }
        self.own = Some((frame.room(), stood));
        let wake_on = ["view_changed", "activity_ended", "meeting_start"];
        news.with_sleep(Sleep::for_secs(frame, GLANCE_SECS).or_event(&wake_on))
    }
}

impl Sightings {
    fn tell_of_others(&mut self, frame: &Frame, news: &mut Observation) {
        for player in frame.players() {
            if !self.present.contains(&player.seat) {
                self.present.push(player.seat);
                news.emit("visual.player_appeared", place(player.seat, player.room(), player.at));
            }
        }
        self.present.retain(|&seat| {
            if frame.player(seat).is_some() {
                return true;
            }
            let is_dead = frame.bodies().any(|body| body.seat == seat);
            let Some(last) = read::last_seen(seat).filter(|_| !is_dead) else { return false };
            let has_left = frame.now_ms() >= last.time_ms + LEFT_AFTER_MS;
            if has_left {
                news.emit("visual.player_left", place(seat, last.room, last.at));
            }
            !has_left
        });
    }
}

ccl_sdk::export!(perception: Sightings);

#[cfg(test)]
mod tests {
    use ccl_sdk::SubPhase;
    use ccl_sdk::testing::Scene;

    use super::*;

    fn news(sightings: &mut Sightings, scene: &mut Scene) -> Vec<String> {
        let events = sightings.observe(&scene.frame()).events;
        events.into_iter().map(|event| format!("{} {}", event.kind, event.payload)).collect()
    }

    #[test]
    fn tells_each_change_once() {
        let (mut scene, mut sightings) = (Scene::new(), Sightings::default());
        assert!(news(&mut sightings, scene.player(2, 100.0, 100.0)).is_empty());
        assert_eq!(
            news(&mut sightings, scene.hide(2).player(3, 450.4, 200.0).at(410.0, 200.0).pass_secs(1.0)),
            [
                r#"visual.player_appeared {"seat":3,"room":"middle","x":450,"y":200}"#,
                r#"visual.player_left {"seat":2,"room":"west","x":100,"y":100}"#,
                r#"visual.room_entered {"seat":1,"room":"middle","x":410,"y":200}"#,
                r#"visual.stopped {"seat":1,"room":"middle","x":410,"y":200}"#,
            ]
        );
        assert!(news(&mut sightings, &mut scene).is_empty());
    }

    #[test]
    fn a_flicker_at_the_edge_of_the_view_is_one_visit() {
        let (mut scene, mut sightings) = (Scene::new(), Sightings::default());
        let mut told = news(&mut sightings, &mut scene);
        for _ in 0..20 {
            told.extend(news(&mut sightings, scene.player(2, 460.0, 200.0)));
            told.extend(news(&mut sightings, scene.hide(2)));
        }
        assert_eq!(told, [r#"visual.player_appeared {"seat":2,"room":"middle","x":460,"y":200}"#]);
        assert_eq!(
            news(&mut sightings, scene.pass_secs(1.0)),
            [r#"visual.player_left {"seat":2,"room":"middle","x":460,"y":200}"#]
        );
    }

    #[test]
    fn a_death_or_a_meeting_is_not_a_departure() {
        let (mut scene, mut sightings) = (Scene::new(), Sightings::default());
        news(&mut sightings, scene.player(2, 100.0, 100.0).player(3, 150.0, 100.0));
        assert!(news(&mut sightings, scene.body(2, 100.0, 100.0)).is_empty());
        assert!(news(&mut sightings, scene.meeting(SubPhase::Speech, Some(3))).is_empty());
        assert!(
            news(&mut sightings, scene.end_meeting().at(600.0, 200.0).player(4, 600.0, 100.0)).is_empty()
        );
    }
}
