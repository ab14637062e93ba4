//! The bot in seat 1 of a scene, with the host's own reader of speech.

mod meetings;
mod phrases;
mod wandering;

use ccl_sdk::testing::{Scene, inputs};
use ccl_sdk::{Action, Claim, ClaimKind, Frame, Role, Seat, SubPhase, json, read};
use ccl_speech::{Reader, Table as Names};

use crate::{Mind, Talker, Walker};

/// The seat that reports, and whose body it finds at the west end of the map.
const REPORTER: Seat = 9;
const VICTIM: Seat = 5;

struct Table {
    scene: Scene,
    mind: Mind,
    walker: Walker,
    talker: Talker,
}

impl Table {
    /// A steady bot in the middle of the west room, as the first kills become possible.
    fn new(role: Role) -> Self {
        Self::of(role, "steady", "normal")
    }

    fn of(role: Role, style: &str, level: &str) -> Self {
        let mut scene = Scene::new();
        scene.role(role).pass_secs(20.0);
        let mind = Mind::new(inputs(json!({"style": style, "level": level})));
        Self { scene, mind, walker: Walker::default(), talker: Talker::default() }
    }

    fn play(&mut self) -> Vec<Action> {
        let Self { scene, mind, walker, talker } = self;
        let mut bot = |frame: &Frame| {
            mind.observe(frame);
            if frame.meeting().is_some() { talker.act(frame, mind) } else { walker.act(frame, mind) }
        };
        scene.step(&mut bot).actions
    }

    /// Plays a frame each second, with everyone staying where they are.
    fn watch(&mut self, secs: u32) -> &mut Self {
        for _ in 0..secs {
            self.scene.pass_secs(0.9);
            self.play();
        }
        self
    }

    fn see_kill(&mut self, killer: Seat) -> Vec<Action> {
        let kill = json!({"killer_seat": killer, "victim_seat": VICTIM});
        self.scene.body(VICTIM, 50.0, 200.0).event("kill", kill);
        self.play()
    }

    fn meet(&mut self, speeches: &[(Seat, &str)]) -> &mut Self {
        self.meet_over(VICTIM, speeches)
    }

    fn meet_over(&mut self, victim: Seat, speeches: &[(Seat, &str)]) -> &mut Self {
        let start =
            json!({"reporter_seat": REPORTER, "victim_seat": victim, "room": "west", "x": 50, "y": 200});
        self.scene.dead(victim).meeting(SubPhase::Speech, Some(REPORTER)).event("meeting_start", start);
        self.hear(speeches)
    }

    fn hear(&mut self, speeches: &[(Seat, &str)]) -> &mut Self {
        self.scene.meeting(SubPhase::Speech, Some(REPORTER));
        for &(speaker, text) in speeches {
            self.scene.claims(text, claims_of(text, speaker));
            self.scene.event("meeting_speech", json!({"speaker_seat": speaker, "text": text}));
        }
        assert_eq!(self.play(), []);
        self
    }

    fn speak(&mut self) -> String {
        self.scene.meeting(SubPhase::Speech, Some(1));
        let speech = self.play().remove(0);
        assert_eq!(self.play(), [], "it speaks once");
        speech.text().unwrap().to_owned()
    }

    /// The kind and seat of each claim in its speech.
    fn claims(&mut self) -> Vec<(ClaimKind, Seat)> {
        claims_of(&self.speak(), 1).iter().map(|claim| (claim.kind, claim.about)).collect()
    }

    fn cast_vote(&mut self) -> Action {
        self.scene.meeting(SubPhase::Vote, None);
        let vote = self.play().remove(0);
        assert_eq!((vote.kind(), self.play()), ("vote", vec![]), "it votes once");
        vote
    }

    fn vote(&mut self) -> Option<Seat> {
        self.cast_vote().seat()
    }

    /// Ends the meeting with no exile, and waits until kills are ready again.
    fn next_round(&mut self) -> &mut Self {
        self.scene.end_meeting().event("meeting_ended", json!({}));
        self.play();
        self.scene.pass_secs(20.0);
        self
    }

    /// How likely it thinks a seat is to be a crab or the octopus.
    fn suspicion(&mut self, seat: Seat) -> f64 {
        self.mind.weigh()[seat].killer()
    }
}

/// A bot at the east end, which saw and heard nothing, in a meeting.
fn listener(speeches: &[(Seat, &str)]) -> Table {
    let mut table = Table::new(Role::Shrimp);
    table.scene.at(1150.0, 200.0);
    table.watch(6).meet(speeches);
    table
}

fn claims_of(text: &str, speaker: Seat) -> Vec<Claim> {
    let rooms: Vec<_> = read::rooms().iter().map(|room| room.id.as_str()).collect();
    claims_on_map(text, speaker, &rooms)
}

fn claims_on_map(text: &str, speaker: Seat, rooms: &[&str]) -> Vec<Claim> {
    let names: Vec<_> = (1..=12).map(|seat| format!("bot-{seat}")).collect();
    let convert = |read: ccl_speech::Claim| {
        let mut claim = Claim::new(ClaimKind::from_id(read.kind.id()), read.about);
        (claim.other, claim.room, claim.witnessed) = (read.other, read.room, read.witnessed);
        claim.topic = read.topic.map(|topic| ClaimKind::from_id(topic.id()));
        claim
    };
    Reader::new(&Names { names: &names, rooms }).read(text, speaker).into_iter().map(convert).collect()
}
