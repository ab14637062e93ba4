//! Tells a game to someone who has never seen one.

use std::collections::BTreeMap;

use ccl_arena::Game;
use ccl_game::{Event, EventType, Role, Seat};
use ccl_lab::Observer;
use ccl_runtime::{Epoch, Options, Runtime};

use crate::text::{clock, plain, table};

const OPENING: &str = "\
ClawClaw (龙虾杀): the shrimp are the lobster team, and race to finish their tasks. Crabs hide among
them and kill. Whoever finds a body calls a meeting, where everyone speaks and votes someone out.
No player knows the others' roles, except that crabs know each other. You do:
";

/// The same reflex again so soon adds nothing to the story.
const REPEATED_REFLEX_SECS: f64 = 30.0;

#[derive(Default)]
pub struct Narrator {
    pub lines: Vec<String>,
    roles: Vec<Role>,
    tick_secs: f64,
    /// The seats that voted for each target; None is a vote to skip.
    ballots: BTreeMap<Option<Seat>, Vec<Seat>>,
    reflexes_told_secs: BTreeMap<(Seat, String), f64>,
}

impl Observer for Narrator {
    fn begin(&mut self, game: &Game, _: &[Options]) {
        self.roles = game.setup().seats().map(|seat| game.role(seat)).collect();
        self.tick_secs = f64::from(game.setup().ranges.tick_ms) / 1000.0;
        let cast = Role::ALL.into_iter().filter(|role| self.roles.contains(role)).map(|role| {
            let seats = game.setup().seats().filter(|&seat| game.role(seat) == role);
            [joined(seats), role.english_name().into(), role.goal().into()]
        });
        let opening = format!("{OPENING}\n{}\n", table(["seat", "role", "aim"], cast));
        self.lines.extend(opening.lines().map(str::to_owned));
    }

    fn epoch(&mut self, seat: Seat, epoch: &Epoch, _: &Runtime) {
        for event in epoch.events.iter().filter(|event| event.kind == EventType::BehaviorStarted) {
            let (Some(trigger), Some(behavior)) = (event.text("trigger"), event.text("behavior")) else {
                continue;
            };
            let secs = f64::from(event.tick) * self.tick_secs;
            let before = self.reflexes_told_secs.insert((seat, trigger.to_owned()), secs);
            if before.is_none_or(|before| secs - before > REPEATED_REFLEX_SECS) {
                self.say(event, format!("Reflex: {trigger} hands {} to {behavior}.", self.who(seat)));
            }
        }
    }

    fn tick(&mut self, game: &Game, story: &[Event]) {
        story.iter().for_each(|event| self.tell(event, game));
    }
}

impl Narrator {
    fn tell(&mut self, event: &Event, game: &Game) {
        let words = |key| event.text(key).unwrap_or_default().replace('_', " ");
        let progress = || {
            let tasks = game.overview().task_progress;
            format!("Tasks done: {} of {}.", tasks.completed, tasks.goal)
        };
        let line = match (&event.kind, event.parties()) {
            (EventType::Kill, (Some(killer), Some(victim))) => {
                format!("{} kills {} in the {}.", self.who(killer), self.who(victim), words("room"))
            }
            (EventType::Backfired, (Some(seat), _)) => {
                format!("That was a lobster, so {} dies too.", self.who(seat))
            }
            (EventType::TaskSabotaged, (Some(seat), _)) => format!("{} prepares a sabotage.", self.who(seat)),
            (EventType::EmergencyStarted, _) => {
                let secs = event.number("remaining_secs").unwrap_or_default();
                format!("Alarm! The crabs win unless someone repairs the {} in {secs} s.", words("room"))
            }
            (EventType::EmergencyResolved, _) => "The repair is done in time.".into(),
            (EventType::MeetingStart, (Some(reporter), Some(victim))) => {
                let (who, room) = (self.who(reporter), words("room"));
                format!("{who} reports the body of seat {victim} in the {room}. A meeting begins.")
            }
            (EventType::MeetingSpeech, (Some(seat), _)) => {
                let speech = plain(event.text("text").unwrap_or_default());
                return self.lines.push(format!("         {}: \"{speech}\"", self.who(seat)));
            }
            (EventType::Vote, (Some(voter), target)) => {
                return self.ballots.entry(target).or_default().push(voter);
            }
            (EventType::MeetingEnded, (_, exiled)) => {
                self.tell_ballots();
                let exiled = exiled.map_or("Nobody".into(), |seat| self.who(seat));
                format!("{exiled} is voted out. {}", progress())
            }
            (EventType::WinBlockedByOctopus, _) => {
                format!("The {}s would win now, but not while the octopus lives.", words("blocked_winner"))
            }
            (EventType::OctopusTimeStart, _) => {
                "Octopus Time: if the octopus survives the countdown, it wins.".into()
            }
            (EventType::GameOver, _) => {
                format!("{} {}", ending(event.text("reason").unwrap_or_default()), progress())
            }
            _ => return,
        };
        self.say(event, line);
    }

    fn tell_ballots(&mut self) {
        let mut ballots = Vec::from_iter(std::mem::take(&mut self.ballots));
        ballots.sort_by_key(|(_, voters)| std::cmp::Reverse(voters.len()));
        let ballots = ballots.into_iter().map(|(target, mut voters)| {
            voters.sort_unstable();
            let target = target.map_or("to skip".into(), |seat| format!("for seat {seat}"));
            format!("{} {target} (from {})", voters.len(), joined(voters.into_iter()))
        });
        self.lines.push(format!("         Votes: {}.", ballots.collect::<Vec<_>>().join("; ")));
    }

    fn say(&mut self, event: &Event, mut line: String) {
        line[..1].make_ascii_uppercase();
        self.lines.push(format!("{:>5}  {line}", clock(f64::from(event.tick) * self.tick_secs)));
    }

    fn who(&self, seat: Seat) -> String {
        format!("seat {seat} ({})", self.roles[seat as usize - 1].english_name())
    }
}

fn ending(reason: &str) -> &'static str {
    match reason {
        "tasks_completed" => "The lobsters win: their tasks are finished.",
        "crabs_eliminated" => "The lobsters win: no crab is left.",
        "crabs_outnumber" => "The crabs win: they are as many as the lobsters.",
        "emergency_expired" => "The crabs win: nobody made the repair.",
        "fish_exiled" => "The paradise fish wins: it wanted to be voted out.",
        "octopus_survived" => "The octopus wins: it survived Octopus Time.",
        _ => "Time is up, and the game is a draw.",
    }
}

fn joined(seats: impl Iterator<Item = Seat>) -> String {
    seats.map(|seat| seat.to_string()).collect::<Vec<_>>().join(", ")
}
