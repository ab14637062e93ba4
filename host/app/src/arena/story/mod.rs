//! Tells a game to someone who has never seen one.

mod words;

use std::collections::BTreeMap;

use ccl_arena::Game;
use ccl_game::{Event, EventType, Language, Role, Seat, format_in};
use ccl_lab::Observer;
use ccl_runtime::{Epoch, Options, Runtime};

use crate::text::{clock, plain, table};

/// The same reflex again so soon adds nothing to the story.
const REPEATED_REFLEX_SECS: f64 = 30.0;
/// Speeches and ballots stand under the meeting's line, clear of the clock.
const INDENT: &str = "         ";

#[derive(Default)]
pub struct Narrator {
    pub lines: Vec<String>,
    language: Language,
    roles: Vec<Role>,
    tick_secs: f64,
    /// The seats that voted for each target; None is a vote to skip.
    ballots: BTreeMap<Option<Seat>, Vec<Seat>>,
    reflexes_told_secs: BTreeMap<(Seat, String), f64>,
}

impl Observer for Narrator {
    fn begin(&mut self, game: &Game, _: &[Options]) {
        let language = self.language;
        self.roles = game.setup().seats().map(|seat| game.role(seat)).collect();
        self.tick_secs = f64::from(game.setup().ranges.tick_ms) / 1000.0;
        let cast = Role::ALL.into_iter().filter(|role| self.roles.contains(role)).map(|role| {
            let seats = game.setup().seats().filter(|&seat| game.role(seat) == role);
            [language.list(seats), role.name_in(language).into(), words::goal(role, language).into()]
        });
        let headings = language.pick(["seat", "role", "aim"], ["座位", "身份", "目标"]);
        let opening = format!("{}\n{}\n", words::opening(language), table(headings, cast));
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
                let who = self.who(seat);
                let line = format_in!(
                    self.language,
                    "Reflex: {trigger} hands {who} to {behavior}.",
                    "反射：{trigger} 把 {who}交给 {behavior} 控制。"
                );
                self.say(event, line);
            }
        }
    }

    fn tick(&mut self, game: &Game, story: &[Event]) {
        story.iter().for_each(|event| self.tell(event, game));
    }
}

impl Narrator {
    pub fn new(language: Language) -> Self {
        Self { language, ..Self::default() }
    }

    fn tell(&mut self, event: &Event, game: &Game) {
        let language = self.language;
        let text = |key| event.text(key).unwrap_or_default();
        let (room, (actor, target)) = (words::room(text("room"), language), event.parties());
        let who = actor.map(|seat| self.who(seat)).unwrap_or_default();
        let progress = || {
            let ccl_game::TaskProgress { completed, goal } = game.overview().task_progress;
            format_in!(language, " Tasks done: {completed} of {goal}.", "任务进度：{completed}/{goal}。")
        };
        let line = match (&event.kind, target) {
            (EventType::Kill, Some(victim)) => {
                let victim = self.who(victim);
                format_in!(language, "{who} kills {victim} in the {room}.", "{who}在{room}击杀了 {victim}。")
            }
            (EventType::Backfired, _) => {
                format_in!(language, "That was a lobster, so {who} dies too.", "误杀了龙虾，{who}同归于尽。")
            }
            (EventType::TaskSabotaged, _) => {
                format_in!(language, "{who} prepares a sabotage.", "{who}完成了破坏。")
            }
            (EventType::EmergencyStarted, _) => {
                let secs = event.number("remaining_secs").unwrap_or_default();
                format_in!(
                    language,
                    "Alarm! The crabs win unless someone repairs the {room} in {secs} s.",
                    "警报！{secs} 秒内没有人修好{room}，螃蟹就获胜。"
                )
            }
            (EventType::EmergencyResolved, _) => {
                language.pick("The repair is done in time.", "紧急情况及时解除。").into()
            }
            (EventType::MeetingStart, Some(victim)) => format_in!(
                language,
                "{who} reports the body of seat {victim} in the {room}. A meeting begins.",
                "{who}在{room}发现了 {victim} 号的尸体，会议开始。"
            ),
            (EventType::MeetingSpeech, _) => {
                let speech = plain(text("text"));
                return self.lines.push(format_in!(
                    language,
                    "{INDENT}{who}: \"{speech}\"",
                    "{INDENT}{who}：“{speech}”"
                ));
            }
            (EventType::Vote, target) => return self.ballots.entry(target).or_default().extend(actor),
            (EventType::MeetingEnded, exiled) => {
                self.tell_ballots();
                let exiled = exiled.map_or(language.pick("Nobody", "无人").into(), |seat| self.who(seat));
                format_in!(language, "{exiled} is voted out.", "{exiled}被放逐。") + &progress()
            }
            (EventType::WinBlockedByOctopus, _) => {
                let side = text("blocked_winner");
                let chinese_side = if side == "crab" { "螃蟹" } else { "龙虾" };
                format_in!(
                    language,
                    "The {side}s would win now, but not while the octopus lives.",
                    "{chinese_side}本该获胜，但章鱼还活着。"
                )
            }
            (EventType::OctopusTimeStart, _) => language
                .pick(
                    "Octopus Time: if the octopus survives the countdown, it wins.",
                    "章鱼时刻：章鱼撑过倒计时就获胜。",
                )
                .into(),
            (EventType::GameOver, _) => words::ending(text("reason"), language).to_owned() + &progress(),
            _ => return,
        };
        self.say(event, line);
    }

    fn tell_ballots(&mut self) {
        let language = self.language;
        let mut ballots = Vec::from_iter(std::mem::take(&mut self.ballots));
        ballots.sort_by_key(|(_, voters)| std::cmp::Reverse(voters.len()));
        let ballots = ballots.into_iter().map(|(target, mut voters)| {
            voters.sort_unstable();
            let (count, voters) = (voters.len(), language.list(voters));
            match target {
                Some(seat) => {
                    format_in!(
                        language,
                        "{count} for seat {seat} (from {voters})",
                        "{seat} 号得 {count} 票（{voters} 号）"
                    )
                }
                None => {
                    format_in!(language, "{count} to skip (from {voters})", "{count} 人弃票（{voters} 号）")
                }
            }
        });
        let ballots = ballots.collect::<Vec<_>>().join(language.pick("; ", "；"));
        self.lines.push(format_in!(language, "{INDENT}Votes: {ballots}.", "{INDENT}投票：{ballots}。"));
    }

    fn say(&mut self, event: &Event, mut line: String) {
        if let Some(first_letter) = line.get_mut(..1) {
            first_letter.make_ascii_uppercase();
        }
        self.lines.push(format!("{:>5}  {line}", clock(f64::from(event.tick) * self.tick_secs)));
    }

    fn who(&self, seat: Seat) -> String {
        let role = self.roles[seat as usize - 1].name_in(self.language);
        format_in!(self.language, "seat {seat} ({role})", "{seat} 号（{role}）")
    }
}
