//! Verdicts on scripted games. The script knows the truth from what each seat was shown.

#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

use std::collections::BTreeSet;
use std::sync::Arc;

use ccl_arena::{Deal, Game, Rules};
use ccl_game::{Action, Point, Role, Seat};
use ccl_page::{Reel, false_claims, story_of};
use ccl_review::{Review, Verdict};
use serde_json::json;

const SEATS: Seat = 8;
const ROOMS: [(&str, &str); 5] = [
    ("bridge", "舰桥"),
    ("lab", "实验室"),
    ("reactor", "反应堆"),
    ("greenhouse", "温室"),
    ("medbay", "医务室"),
];
const RULES: &str = "seats = 8\nkill_cooldown_secs = 0\nroles = ['crab_generic', 'shrimp_generic', 'shrimp_generic', \
    'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic']";
/// Long enough to reach any room.
const WALK_TICKS: u32 = 400;
/// By then they have left the room in which all begin.
const PARTING_TICKS: u32 = 100;

/// One sentence with one claim.
struct Sentence {
    speaker: Seat,
    kind: &'static str,
    about: Seat,
    is_true: bool,
    text: String,
}

struct Script {
    game: Game,
    reel: Reel,
    rng: fastrand::Rng,
    visited: BTreeSet<(Seat, String)>,
    met: BTreeSet<(Seat, Seat)>,
    saw_the_body: BTreeSet<Seat>,
    killer: Seat,
    victim: Seat,
}

impl Script {
    /// All walk to rooms, and the crab follows its victim and kills. Then it reports the body.
    fn up_to_the_meeting(seed: u64) -> Self {
        let names = Vec::from_iter((1..=SEATS).map(|seat| format!("player{seat}x")));
        let game = Game::new(Arc::new(Rules::parse(RULES).unwrap()), seed, names, &Deal::default()).unwrap();
        let setup = game.setup();
        let reel = Reel::new(setup.map.plan(), setup.ranges, &setup.names, true);
        let killer = (1..=SEATS).find(|&seat| game.role(seat) == Role::CrabGeneric).unwrap();
        let (visited, met, saw_the_body) = Default::default();
        let (rng, victim) = (fastrand::Rng::with_seed(seed), killer % SEATS + 1);
        let mut script = Self { game, reel, rng, visited, met, saw_the_body, killer, victim };
        let place_in = |room: &str| {
            let mut sites = setup.map.tasks().iter().filter(|site| site.room == room);
            sites.next().unwrap().at
        };
        let mut goals: Vec<Point> =
            (0..SEATS).map(|_| place_in(script.rng.choice(ROOMS).unwrap().0)).collect();
        goals[killer as usize - 1] = goals[victim as usize - 1];
        (1..).zip(goals).for_each(|(seat, goal)| script.act(seat, Action::move_to(goal)));
        (0..WALK_TICKS).for_each(|_| script.tick());
        script.act(killer, Action::Kill { seat: victim });
        (0..20).for_each(|_| script.tick());
        script
    }

    fn act(&mut self, seat: Seat, action: Action) {
        self.game.act(seat, &action.into()).unwrap();
    }

    fn tick(&mut self) {
        self.game.advance();
        let story = self.game.take_story();
        self.reel.world(&self.game.overview(), &story);
        for seat in 1..=SEATS {
            let (view, events) = (self.game.view(seat), self.game.take_events(seat));
            self.reel.seat(&view, &events);
            self.visited.insert((seat, view.you.room.to_string()));
            self.met.extend(
                view.players.iter().filter(|_| view.tick > PARTING_TICKS).map(|other| (seat, other.seat)),
            );
            self.saw_the_body.extend(view.bodies.first().map(|_| seat));
        }
    }

    /// All that this seat could say, of which the script knows whether it is true.
    fn sentences(&self, speaker: Seat, in_chinese: bool) -> Vec<Sentence> {
        let (view, victim, mut all) = (self.game.view(speaker), self.victim, Vec::new());
        let mut add = |kind, about, is_true, [english, chinese]: [String; 2]| {
            all.push(Sentence {
                speaker,
                kind,
                about,
                is_true,
                text: if in_chinese { chinese } else { english },
            });
        };
        for (room, chinese) in ROOMS {
            if view.you.room == room || !self.visited.contains(&(speaker, room.into())) {
                add(
                    "in_room",
                    speaker,
                    view.you.room == room,
                    [format!("I was in the {room}."), format!("我在{chinese}。")],
                );
            }
        }
        for seat in (1..=SEATS).filter(|&seat| seat != speaker && seat != victim) {
            let is_in_view = view.players.iter().any(|other| other.seat == seat);
            if is_in_view || !self.met.contains(&(speaker, seat)) {
                add(
                    "with",
                    seat,
                    is_in_view,
                    [format!("I was with seat {seat}."), format!("我和{seat}号在一起。")],
                );
            }
            let is_killer = seat == self.killer;
            add(
                "killed",
                seat,
                is_killer,
                [format!("I saw {seat} kill {victim}!"), format!("我看到{seat}号杀了{victim}号！")],
            );
            add(
                "innocent",
                seat,
                !is_killer,
                [format!("Seat {seat} is innocent."), format!("{seat}号是好人。")],
            );
            let near = [format!("Seat {seat} was standing by the body."), format!("{seat}号在尸体旁边。")];
            add("near_body", seat, self.saw_the_body.contains(&seat), near);
        }
        all
    }

    /// Each living seat says one true and one false thing, if it can.
    fn hold_the_meeting(&mut self, in_chinese: bool) -> Vec<Sentence> {
        let mut said = Vec::new();
        for speaker in (1..=SEATS).filter(|&seat| seat != self.victim) {
            let mut all = self.sentences(speaker, in_chinese);
            self.rng.shuffle(&mut all);
            let lie = all.remove(all.iter().position(|it| !it.is_true).unwrap());
            let truth = all.into_iter().find(|it| it.is_true && it.kind != lie.kind);
            said.extend([lie].into_iter().chain(truth));
        }
        self.act(self.killer, Action::Report);
        self.tick();
        while let Some(speaker) = self.game.overview().meeting.and_then(|meeting| meeting.speaker) {
            let own = said.iter().filter(|it| it.speaker == speaker).map(|it| it.text.as_str());
            self.act(speaker, Action::Speech { text: Vec::from_iter(own).join(" "), audio_url: None });
            self.tick();
        }
        said
    }

    /// The crab skips, and the others vote for it.
    fn exile_the_killer(&mut self) {
        for voter in self.game.overview().meeting.unwrap().alive {
            self.act(voter, Action::Vote { seat: Some(self.killer).filter(|&killer| killer != voter) });
        }
        self.tick();
    }

    fn review(&self, seat: Seat) -> Review {
        Review::new(&story_of(self.reel.entries()).unwrap(), seat, ccl_game::Language::English)
    }
}

#[test]
fn nine_claims_in_ten_get_the_right_verdict_and_no_true_one_is_marked_false() {
    let (mut made, mut wrong) = (0, Vec::new());
    for seed in 1..=60 {
        let mut script = Script::up_to_the_meeting(seed);
        let said = script.hold_the_meeting(seed % 2 == 0);
        script.exile_the_killer();
        let review = script.review(1);
        for sentence in said {
            let mut own = review.meetings[0].claims.iter().filter(|claim| claim.seat == sentence.speaker);
            let claim = own.find(|claim| json!(claim.kind) == sentence.kind && claim.about == sentence.about);
            let verdict = claim.map(|claim| claim.verdict);
            assert!(!sentence.is_true || verdict != Some(Verdict::False), "seed {seed}: {}", sentence.text);
            made += 1;
            if verdict != Some(if sentence.is_true { Verdict::True } else { Verdict::False }) {
                wrong.push((seed, sentence.text, sentence.is_true, verdict));
            }
        }
    }
    assert!(made > 800 && wrong.len() * 10 <= made, "{} of {made}: {wrong:?}", wrong.len());
}

#[test]
fn a_review_has_the_kill_every_ballot_and_the_lessons_and_marks_come_only_with_the_end() {
    let mut script = Script::up_to_the_meeting(1);
    script.hold_the_meeting(false);
    assert_eq!(false_claims(script.reel.entries()).len(), 0);
    script.exile_the_killer();
    assert!(false_claims(script.reel.entries()).len() > 3);

    let (killer, victim) = (script.killer, script.victim);
    let mut review = script.review(killer);
    assert_eq!((review.you_won, review.roles.len()), (Some(false), SEATS as usize));
    assert_eq!(
        Vec::from_iter(review.kills.iter().map(|kill| (kill.killer, kill.victim))),
        [(killer, victim)]
    );
    let ballot =
        |seat| json!({"seat": seat, "vote": if seat == killer { json!("skip") } else { json!(killer) }});
    assert_eq!(
        json!(review.meetings[0].ballots),
        json!(Vec::from_iter((1..=SEATS).filter(|&it| it != victim).map(ballot)))
    );
    assert!(review.lessons.iter().any(|it| it.starts_with("In meeting 1, you were voted out by seats")));
    assert!(script.review(victim).lessons[1].contains(&format!("you were killed by seat {killer}, a crab")));

    let all_claims = review.meetings[0].claims.len();
    review.shorten(1500);
    let meeting = &review.meetings[0];
    assert!(
        json!(review).to_string().len() <= 1500
            && meeting.claims.len() + meeting.claims_left_out == all_claims
    );
    assert!(!meeting.claims.is_empty() && meeting.claims.iter().all(|claim| claim.verdict == Verdict::False));
}
