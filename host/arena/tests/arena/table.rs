//! A game with fixed roles, rules and map, so that tuning the defaults changes no test.

use std::sync::{Arc, LazyLock};

use ccl_arena::{Accepted, Deal, Game, Rules};
use ccl_game::{Action, Event, Point, Role, Seat};

pub const CRAB: Seat = 1;
pub const OTHER_CRAB: Seat = 2;
pub const WARRIOR: Seat = 3;
pub const PISTOL: Seat = 4;
pub const FISH: Seat = 5;
pub const OCTOPUS: Seat = 6;
/// The first of four.
pub const SHRIMP: Seat = 7;

pub const NUMBERS: &str = include_str!("numbers.toml");
const MAP: &str = include_str!("map.toml");

pub static RULES: LazyLock<Arc<Rules>> =
    LazyLock::new(|| Arc::new(Rules::parse(&rules_text()).expect("valid")));

pub fn rules_text() -> String {
    format!("{NUMBERS}{MAP}")
}

pub fn names(count: usize) -> Vec<String> {
    (1..=count).map(|seat| format!("p{seat}")).collect()
}

pub struct Table(pub Game);

impl Table {
    /// Everyone stands at the start, and may kill at once.
    pub fn new() -> Self {
        Self::placed(&[])
    }

    pub fn placed(places: &[(Seat, [f64; 2])]) -> Self {
        let roles = (1..).zip(RULES.settings().roles[..10].iter().copied()).collect();
        let positions = places.iter().map(|&(seat, at)| (seat, at.into())).collect();
        let deal = Deal { roles, positions, cooldown_secs: Some(0.0), ..Deal::default() };
        let mut game = Game::new(RULES.clone(), 1, names(10), &deal).expect("a valid deal");
        assert_eq!(game.role(WARRIOR), Role::ShrimpWarrior);
        (1..=10).for_each(|seat| drop(game.take_events(seat)));
        game.take_story();
        Self(game)
    }

    /// Only these seats still live.
    pub fn with_only(seats: &[Seat]) -> Self {
        let mut table = Self::new();
        // The octopus leaves last, so that no head count ends the game on the way.
        let leavers = (1..=10).filter(|&seat| seat != OCTOPUS).chain([OCTOPUS]);
        leavers.filter(|seat| !seats.contains(seat)).for_each(|seat| table.0.forfeit(seat));
        table
    }

    /// Seat 7 has reported seat 10, whom a crab killed.
    pub fn in_meeting() -> Self {
        let mut table = Self::new();
        table.kill(CRAB, 10);
        table.act(SHRIMP, Action::Report);
        table
    }

    #[track_caller]
    pub fn act(&mut self, seat: Seat, action: Action) -> Accepted {
        self.0.act(seat, &action.into()).expect("the Action is accepted")
    }

    #[track_caller]
    pub fn refusal(&mut self, seat: Seat, action: Action) -> &'static str {
        let before = self.0.overview();
        let refusal = self.0.act(seat, &action.into()).expect_err("the Action is refused");
        assert_eq!(self.0.overview(), before);
        refusal.id()
    }

    pub fn wait(&mut self, secs: f64) {
        (0..(secs * 10.0).round() as u32).for_each(|_| self.0.advance());
    }

    #[track_caller]
    pub fn finish(&mut self, seat: Seat, action: Action) {
        let secs = self.act(seat, action).duration_secs.expect("the Action takes time");
        self.wait(secs);
    }

    pub fn kill(&mut self, seat: Seat, victim: Seat) {
        self.finish(seat, Action::move_to(self.0.view(victim).you.at));
        self.act(seat, Action::Kill { seat: victim });
    }

    /// Walks to the seat's first open task, and gives the Action that does it.
    pub fn go_to_task(&mut self, seat: Seat) -> Action {
        let task = self.0.view(seat).tasks.into_iter().find(|task| !task.completed).expect("an open task");
        self.finish(seat, Action::move_to(task.at));
        Action::Task { name: task.name }
    }

    pub fn do_task(&mut self, seat: Seat) {
        let task = self.go_to_task(seat);
        self.finish(seat, task);
    }

    pub fn raise_alarm(&mut self) {
        self.do_task(CRAB);
        self.act(CRAB, Action::TriggerAlarm);
    }

    pub fn skip_speeches(&mut self) {
        while let Some(speaker) = self.0.overview().meeting.and_then(|meeting| meeting.speaker) {
            self.act(speaker, Action::Skip);
        }
    }

    /// Ends the meeting with these votes, cast by the living in the order of their seats.
    pub fn vote(&mut self, targets: &[Option<Seat>]) {
        self.skip_speeches();
        let voters = self.0.overview().meeting.expect("a meeting").alive;
        for (&voter, &seat) in voters.iter().zip(targets) {
            self.act(voter, Action::Vote { seat });
        }
        if targets.len() < voters.len() {
            self.wait(45.0);
        }
    }

    pub fn kinds(&mut self, seat: Seat) -> Vec<String> {
        self.0.take_events(seat).into_iter().map(|event| event.kind.to_string()).collect()
    }

    #[track_caller]
    pub fn told(&mut self, seat: Seat, kind: &str) -> Event {
        self.0
            .take_events(seat)
            .into_iter()
            .find(|event| event.kind.as_str() == kind)
            .expect("the seat was told")
    }

    pub fn sees(&self, seat: Seat, other: Seat) -> bool {
        self.0.view(seat).players.iter().any(|player| player.seat == other)
    }

    pub fn result(&self) -> Option<(&str, &str)> {
        self.0.outcome().map(|outcome| (outcome.winner.id(), outcome.reason.as_str()))
    }
}

pub fn walk(x: f64, y: f64) -> Action {
    Action::move_to(Point::new(x, y))
}

pub fn task(name: &str) -> Action {
    Action::Task { name: name.into() }
}
