use ccl_sdk::testing::Scene;
use ccl_sdk::{Action, Behavior, NoInputs, Role, Seat, SubPhase, json};

use crate::Autoplay;
use crate::claim::{Claim, Kind};
use crate::memory::living;
use crate::words::understand;

/// The bot in seat 1, well into a round in which seat 5 dies.
struct Table {
    scene: Scene,
    bot: Autoplay,
}

impl Table {
    fn new(role: Role) -> Self {
        let mut scene = Scene::new();
        scene.role(role).pass_secs(60.0);
        Self { scene, bot: Autoplay::start(NoInputs {}) }
    }

    fn play(&mut self) -> Vec<Action> {
        self.scene.decide(&mut self.bot).actions
    }

    fn see_kill(&mut self, killer: Seat) -> Vec<Action> {
        self.scene.body(5, 300.0, 200.0).event("kill", json!({"killer_seat": killer, "victim_seat": 5}));
        self.play()
    }

    fn meet(&mut self, speeches: &[(Seat, &str)]) -> &mut Self {
        let start = json!({"reporter_seat": 9, "victim_seat": 5, "room": "west", "x": 50, "y": 200});
        self.scene.dead(5).meeting(SubPhase::Speech, Some(9)).event("meeting_start", start);
        assert_eq!(self.play(), []);
        for (speaker, text) in speeches {
            self.scene.event("meeting_speech", json!({"speaker_seat": speaker, "text": text}));
        }
        self
    }

    fn claims(&mut self) -> Vec<Claim> {
        self.scene.meeting(SubPhase::Speech, Some(1));
        let speech = self.play().remove(0);
        assert_eq!(self.play(), [], "it speaks once");
        understand(speech.text().unwrap(), 1, &living())
    }

    fn vote(&mut self) -> Option<Seat> {
        self.scene.meeting(SubPhase::Vote, None);
        let vote = self.play().remove(0);
        assert_eq!((vote.kind(), self.play()), ("vote", vec![]), "it votes once");
        vote.seat()
    }
}

#[test]
fn a_witness_reports_accuses_and_is_not_talked_out_of_it() {
    let mut table = Table::new(Role::Shrimp);
    table.scene.player(3, 320.0, 200.0);
    assert_eq!(table.see_kill(3), [Action::report()]);
    assert_eq!(table.meet(&[(3, "I saw seat 4 kill seat 5!")]).claims(), [Kind::Killed.about(3)]);
    assert_eq!(table.vote(), Some(3));
}

#[test]
fn remembers_who_came_from_the_body_but_not_who_passed_long_ago() {
    let mut table = Table::new(Role::Shrimp);
    for (seat, secs_after) in [(7, 40.0), (3, 4.0)] {
        table.scene.player(seat, 400.0, 200.0);
        table.play();
        table.scene.hide(seat);
        table.play();
        table.scene.pass_secs(secs_after);
    }
    assert_eq!(table.meet(&[]).claims(), [Kind::NearBody.about(3)]);
    assert_eq!(table.vote(), Some(3));
}

#[test]
fn vouches_for_its_company() {
    let mut table = Table::new(Role::Shrimp);
    table.scene.player(4, 250.0, 200.0);
    table.play();
    table.scene.pass_secs(15.0);
    table.play();
    assert_eq!(table.meet(&[(3, "Seat 4 was near the body.")]).claims(), [Kind::Innocent.about(4)]);
    assert_eq!(table.vote(), None);
}

#[test]
fn a_kill_that_it_hears_dates_the_death() {
    let mut table = Table::new(Role::Shrimp);
    table.scene.event("noise", json!({}));
    for (seat, secs_before) in [(3, 2.0), (7, 30.0)] {
        table.play();
        table.scene.pass_secs(secs_before).player(seat, 400.0, 200.0);
        table.play();
        table.scene.hide(seat);
    }
    assert_eq!(table.meet(&[]).claims(), [Kind::NearBody.about(3)]);
}

#[test]
fn calls_it_a_lie_only_when_it_cannot_have_been_near_the_body() {
    for (x, claims) in [(1150.0, vec![Kind::Lying.about(3)]), (300.0, vec![])] {
        let mut table = Table::new(Role::Shrimp);
        table.scene.at(x, 200.0);
        table.play();
        assert_eq!(table.meet(&[(3, "I saw seat 1 near the body.")]).claims(), claims);
    }
}

#[test]
fn weighs_what_it_hears() {
    let cases: [(&[(Seat, &str)], _); 5] = [
        (&[], None),
        (&[(2, "Seat 3 is sus. Seat 3 is sus. Seat 3 is sus. Seat 3 is sus.")], None),
        (&[(2, "I saw seat 3 kill seat 5."), (3, "I saw seat 2 kill seat 5.")], Some(3)),
        (&[(2, "I saw seat 1 kill seat 5.")], Some(2)),
        (&[(2, "I killed seat 5, vote me out!")], None),
    ];
    for (speeches, vote) in cases {
        assert_eq!(Table::new(Role::Shrimp).meet(speeches).vote(), vote, "{speeches:?}");
    }
}

#[test]
fn an_armed_lobster_kills_a_killer_and_nobody_else() {
    for role in [Role::Warrior, Role::Pistol] {
        let mut table = Table::new(role);
        table.scene.player(3, 250.0, 200.0);
        assert!(!table.play().contains(&Action::kill(3)));
        assert_eq!(table.see_kill(3), [Action::kill(3)]);
    }
}

#[test]
fn a_killer_strikes_only_unwatched_and_leaves_the_body() {
    for role in [Role::Crab, Role::Octopus] {
        let mut table = Table::new(role);
        table.scene.player(5, 250.0, 200.0).player(4, 400.0, 200.0);
        assert!(table.play().iter().all(|action| action.kind() != "kill"));
        table.scene.hide(4);
        assert_eq!(table.play()[0].seat(), Some(5));
        table.scene.kill_cooldown(20.0);
        assert_eq!(table.see_kill(1)[0].kind(), "move");
    }
}

#[test]
fn a_crab_sabotages_while_it_cannot_kill() {
    let mut table = Table::new(Role::Crab);
    table.scene.kill_cooldown(20.0).task("cut_wires", 200.0, 200.0);
    assert_eq!(table.play(), [Action::task("cut_wires")]);
}

#[test]
fn a_crab_blames_its_accuser_and_never_votes_for_a_teammate() {
    let mut table = Table::new(Role::Crab);
    table.scene.teammates(&[2]);
    table.meet(&[(4, "I saw seat 1 kill seat 5!"), (6, "I saw seat 2 kill seat 5!")]);
    assert_eq!(table.claims(), [Kind::Killed.about(4)]);
    assert_eq!(table.vote(), Some(4));
}

#[test]
fn the_fish_puts_itself_at_the_scene_now_and_then_and_votes_for_itself() {
    let baits = |&seed: &u64| {
        let mut table = Table::new(Role::ParadiseFish);
        table.scene.seed(seed);
        let claims = table.meet(&[]).claims();
        assert_eq!(table.vote(), Some(1));
        claims == [Kind::NearBody.about(1)]
    };
    assert!((1..30).contains(&(0..30).filter(baits).count()));
}
