//! Tells of each body that the player finds, and who was near it.

use ccl_sdk::{Frame, NoInputs, Observation, Perception, Seat, Sighting, Sleep, read};

/// Someone seen near the place this recently may have been walking away from it.
const RECENT_MS: u32 = 10_000;
/// How near, in vision radii.
const NEAR_RADII: f64 = 2.0;

#[derive(serde::Serialize)]
struct Finding {
    victim_seat: Seat,
    room: &'static str,
    x: i32,
    y: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    killer_seat: Option<Seat>,
    present_seats: Vec<Seat>,
    recent_seats: Vec<Seat>,
}

struct BodyWitness {
    told_of: Vec<Seat>,
}

impl Perception for BodyWitness {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self { told_of: Vec::new() }
    }

    fn observe(&mut self, frame: &Frame) -> Observation {
        let mut news = Observation::new();
        for body in frame.bodies() {
            if !self.told_of.contains(&body.seat) {
                self.told_of.push(body.seat);
                news.emit("visual.body_seen", examine(frame, body));
            }
        }
        news.with_sleep(Sleep::until_event(&["view_changed"]))
    }
}

fn examine(frame: &Frame, body: Sighting) -> Finding {
    let kill = frame.events().find(|event| event.kind() == "kill" && event.target == Some(body.seat));
    let was_near = |&seat: &Seat| {
        let last = read::last_seen(seat).filter(|last| frame.now_ms() - last.time_ms <= RECENT_MS);
        let walk = last.and_then(|last| read::walking_distance(last.at, body.at));
        walk.is_some_and(|walk| walk <= read::ranges().vision_radius * NEAR_RADII)
    };
    let living = read::players().into_iter().filter(|player| player.alive).map(|player| player.seat);
    Finding {
        victim_seat: body.seat,
        room: body.room(),
        x: body.at.x.round() as i32,
        y: body.at.y.round() as i32,
        killer_seat: kill.and_then(|kill| kill.actor),
        present_seats: frame.players().map(|player| player.seat).collect(),
        recent_seats: living.filter(|&seat| frame.player(seat).is_none()).filter(was_near).collect(),
    }
}

ccl_sdk::export!(perception: BodyWitness);

#[test]
fn tells_once_who_is_there_and_who_has_just_left() {
    let mut scene = ccl_sdk::testing::Scene::new();
    let mut witness = BodyWitness::start(NoInputs {});
    scene.player(5, 300.0, 200.0).frame();
    scene.hide(5).pass_secs(20.0).player(6, 300.0, 200.0).frame();
    scene.hide(6).pass_secs(3.0).player(7, 350.0, 200.0).body(3, 420.0, 200.0);
    assert_eq!(
        witness.observe(&scene.frame()).events[0].payload,
        r#"{"victim_seat":3,"room":"middle","x":420,"y":200,"present_seats":[7],"recent_seats":[6]}"#
    );
    assert_eq!(witness.observe(&scene.frame()).events, []);
}
