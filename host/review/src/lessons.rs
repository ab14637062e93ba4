//! The facts of a game that one seat can learn from.

use ccl_game::{Faction, Language, Role, Seat, format_in};
use ccl_speech::ClaimKind;

use crate::meetings::{Meeting, Vote};
use crate::review::{Review, Truth};
use crate::verdicts::Verdict;

struct Lessons<'review> {
    review: &'review Review,
    language: Language,
}

pub(crate) fn draw(review: &Review, language: Language) -> Vec<String> {
    let writer = Lessons { review, language };
    let mut lessons = Vec::from_iter(writer.result());
    lessons.extend(writer.kills());
    for (number, meeting) in (1..).zip(&review.meetings) {
        let facts = [writer.own_turn(meeting), writer.own_vote(meeting), writer.exile(meeting)];
        let lesson =
            |fact| format_in!(language, "In meeting {number}, {fact}.", "第 {number} 次会议上，{fact}。");
        lessons.extend(facts.into_iter().flatten().map(lesson));
    }
    lessons
}

impl Lessons<'_> {
    fn result(&self) -> Option<String> {
        let Self { review, language } = *self;
        let (english, chinese) = match review.reason.as_deref()? {
            "tasks_completed" => ("the lobsters finished their tasks", "龙虾完成了全部任务"),
            "crabs_eliminated" => ("no crab was left", "螃蟹全部出局"),
            "crabs_outnumber" => ("the crabs were as many as the lobsters", "螃蟹的数量追平了龙虾"),
            "emergency_expired" => ("nobody repaired the emergency in time", "紧急情况没有人及时处理"),
            "fish_exiled" => ("the paradise fish was voted out", "天堂鱼被放逐了"),
            "octopus_survived" => ("the octopus survived Octopus Time", "章鱼撑过了章鱼时刻"),
            "time_limit" => ("time ran out", "时间到了"),
            _ => ("the game ended", "对局结束了"),
        };
        let (role, cause) = (self.role(review.role?), language.pick(english, chinese));
        Some(if review.you_won? {
            format_in!(language, "You won as {role}: {cause}.", "你是{role}，赢了：{cause}。")
        } else {
            format_in!(language, "You did not win as {role}: {cause}.", "你是{role}，没有赢：{cause}。")
        })
    }

    fn kills(&self) -> Vec<String> {
        let Self { review, language } = *self;
        let mut lessons = Vec::new();
        for kill in &review.kills {
            let witnesses = self.seats(&kill.witnesses);
            let seen = match (kill.witnesses.is_empty(), review.truth) {
                (true, Truth::Full) => language.pick(", with nobody else in view", "，没有别人看见").into(),
                (true, Truth::OwnView) => String::new(),
                (false, _) => format_in!(language, ", in view of {witnesses}", "，{witnesses}看见了"),
            };
            let (secs, killer, victim) = (kill.at_secs, self.who(kill.killer), self.who(kill.victim));
            if kill.victim == review.seat {
                lessons.push(format_in!(
                    language,
                    "At {secs} s you were killed by {killer}{seen}.",
                    "第 {secs} 秒，你被 {killer}击杀{seen}。"
                ));
            } else if kill.killer == review.seat {
                lessons.push(format_in!(
                    language,
                    "At {secs} s you killed {victim}{seen}.",
                    "第 {secs} 秒，你击杀了 {victim}{seen}。"
                ));
            }
        }
        lessons
    }

    fn own_turn(&self, meeting: &Meeting) -> Option<String> {
        let Self { review, language } = *self;
        meeting.ballots.iter().find(|ballot| ballot.seat == review.seat)?;
        if !meeting.speakers.contains(&review.seat) {
            return Some(language.pick("you said nothing", "你没有发言").into());
        }
        let is_lobster = review.role?.faction() == Faction::Lobster;
        let has_lied = is_lobster && meeting.liars(None).contains(&review.seat);
        has_lied.then(|| language.pick("you said something false", "你的发言有不实之处").into())
    }

    fn own_vote(&self, meeting: &Meeting) -> Option<String> {
        let Self { review, language } = *self;
        let is_lobster = review.role?.faction() == Faction::Lobster;
        let target = match meeting.ballots.iter().find(|ballot| ballot.seat == review.seat)?.vote {
            Vote::For(target) => target,
            Vote::Skip if is_lobster => {
                let ignored = self.missed_witness(meeting)?;
                return Some(format_in!(language, "you skipped{ignored}", "你弃票了{ignored}"));
            }
            Vote::NotCast => return Some(language.pick("you did not vote", "你没有投票").into()),
            Vote::Skip | Vote::Unknown => return None,
        };
        let rest = match (self.is_killers_role(target), meeting.exiled == Some(target)) {
            (true, true) => language.pick(", who was voted out", "，他被放逐了").into(),
            (true, false) => language.pick(", who stayed", "，但他没有被放逐").into(),
            (false, _) if is_lobster => {
                let ignored = self.missed_witness(meeting).filter(|_| meeting.liars(Some(target)).is_empty());
                self.after_false_claims(meeting, target) + &ignored.unwrap_or_default()
            }
            (false, _) => String::new(),
        };
        let who = self.who(target);
        Some(format_in!(language, "you voted for {who}{rest}", "你投了 {who}{rest}"))
    }

    fn exile(&self, meeting: &Meeting) -> Option<String> {
        let Self { review, language } = *self;
        let seat = meeting.exiled.filter(|&seat| seat == review.seat)?;
        let cause = match true_accusation(meeting, |accused| accused == seat) {
            Some((witness, _)) if witness == seat => {
                language.pick(", after you confessed to a kill", "，此前你承认自己杀了人").into()
            }
            Some((witness, _)) => format_in!(
                language,
                ", after seat {witness} truly said that you had killed",
                "，此前 {witness} 号如实指认你杀了人"
            ),
            None => self.after_false_claims(meeting, seat),
        };
        let ballots = meeting.ballots.iter().filter(|ballot| ballot.vote == Vote::For(seat));
        let voters = Vec::from_iter(ballots.map(|ballot| ballot.seat));
        if voters.is_empty() {
            return Some(format_in!(language, "you were voted out{cause}", "你被放逐了{cause}"));
        }
        let voters = self.seats(&voters);
        Some(format_in!(language, "you were voted out by {voters}{cause}", "你被 {voters}投票放逐{cause}"))
    }

    fn after_false_claims(&self, meeting: &Meeting, about: Seat) -> String {
        let mut liars = meeting.liars(Some(about));
        liars.retain(|&seat| seat != self.review.seat);
        let seats = self.seats(&liars);
        match (liars.len(), self.language) {
            (0, _) => String::new(),
            (_, Language::Chinese) => format!("，此前 {seats}的发言不实"),
            (1, Language::English) => format!(", after a false claim by {seats}"),
            (_, Language::English) => format!(", after false claims by {seats}"),
        }
    }

    fn missed_witness(&self, meeting: &Meeting) -> Option<String> {
        let (witness, killer) = true_accusation(meeting, |accused| self.is_killers_role(accused))?;
        Some(format_in!(
            self.language,
            ", though seat {witness} had truly said that seat {killer} killed",
            "，而 {witness} 号已经如实指认 {killer} 号杀了人"
        ))
    }

    fn is_killers_role(&self, seat: Seat) -> bool {
        matches!(self.review.role_of(seat), Some(Role::CrabGeneric | Role::NeutralOctopus))
    }

    fn who(&self, seat: Seat) -> String {
        match self.review.role_of(seat).map(|role| self.role(role)) {
            Some(role) => format_in!(self.language, "seat {seat}, {role}", "{seat} 号（{role}）"),
            None => self.seats(&[seat]),
        }
    }

    fn role(&self, role: Role) -> String {
        let article = if role == Role::NeutralOctopus { "an " } else { "a " };
        [self.language.pick(article, ""), role.name_in(self.language)].concat()
    }

    fn seats(&self, seats: &[Seat]) -> String {
        let (noun, numbers) = (if seats.len() == 1 { "seat" } else { "seats" }, self.language.list(seats));
        format_in!(self.language, "{noun} {numbers}", "{numbers} 号")
    }
}

/// The first seat that truly said that another killed, and that other.
fn true_accusation(meeting: &Meeting, is_accused: impl Fn(Seat) -> bool) -> Option<(Seat, Seat)> {
    let mut claims = meeting.claims.iter().filter(|claim| claim.kind == ClaimKind::Killed);
    claims
        .find(|claim| claim.verdict == Verdict::True && is_accused(claim.about))
        .map(|claim| (claim.seat, claim.about))
}
