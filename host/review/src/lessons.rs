//! The facts of a game that one seat can learn from.

use ccl_game::{Faction, Role, Seat};
use ccl_speech::ClaimKind;

use crate::meetings::{Meeting, Vote};
use crate::review::{Review, Truth};
use crate::verdicts::Verdict;

pub(crate) fn draw(review: &Review) -> Vec<String> {
    let mut lessons = Vec::from_iter(result(review));
    lessons.extend(kills(review));
    for (index, meeting) in review.meetings.iter().enumerate() {
        let facts = [own_turn(review, meeting), own_vote(review, meeting), exile(review, meeting)];
        lessons.extend(facts.into_iter().flatten().map(|fact| format!("In meeting {}, {fact}.", index + 1)));
    }
    lessons
}

fn result(review: &Review) -> Option<String> {
    let cause = match review.reason.as_deref()? {
        "tasks_completed" => "the lobsters finished their tasks",
        "crabs_eliminated" => "no crab was left",
        "crabs_outnumber" => "the crabs were as many as the lobsters",
        "emergency_expired" => "nobody repaired the emergency in time",
        "fish_exiled" => "the paradise fish was voted out",
        "octopus_survived" => "the octopus survived Octopus Time",
        "time_limit" => "time ran out",
        _ => "the game ended",
    };
    let result = if review.you_won? { "won" } else { "did not win" };
    Some(format!("You {result} as {}: {cause}.", with_article(review.role?)))
}

fn kills(review: &Review) -> Vec<String> {
    let mut lessons = Vec::new();
    for kill in &review.kills {
        let seen = match (kill.witnesses.as_slice(), review.truth) {
            ([], Truth::Full) => ", with nobody else in view".to_owned(),
            ([], Truth::OwnView) => String::new(),
            (witnesses, _) => format!(", in view of {}", seats(witnesses)),
        };
        if kill.victim == review.seat {
            lessons.push(format!(
                "At {} s you were killed by {}{seen}.",
                kill.at_secs,
                who(review, kill.killer)
            ));
        } else if kill.killer == review.seat {
            lessons.push(format!("At {} s you killed {}{seen}.", kill.at_secs, who(review, kill.victim)));
        }
    }
    lessons
}

fn own_turn(review: &Review, meeting: &Meeting) -> Option<String> {
    meeting.ballots.iter().find(|ballot| ballot.seat == review.seat)?;
    if !meeting.speakers.contains(&review.seat) {
        return Some("you said nothing".into());
    }
    let is_lobster = review.role?.faction() == Faction::Lobster;
    (is_lobster && meeting.liars(None).contains(&review.seat)).then(|| "you said something false".into())
}

fn own_vote(review: &Review, meeting: &Meeting) -> Option<String> {
    let is_lobster = review.role?.faction() == Faction::Lobster;
    match meeting.ballots.iter().find(|ballot| ballot.seat == review.seat)?.vote {
        Vote::For(target) if is_killers_role(review, target) => {
            let result = if meeting.exiled == Some(target) { "who was voted out" } else { "who stayed" };
            Some(format!("you voted for {}, {result}", who(review, target)))
        }
        Vote::For(target) if is_lobster => {
            let ignored = missed_witness(review, meeting).filter(|_| meeting.liars(Some(target)).is_empty());
            let cause = after_false_claims(meeting, target, review.seat);
            Some(format!("you voted for {}{cause}{}", who(review, target), ignored.unwrap_or_default()))
        }
        Vote::For(target) => Some(format!("you voted for {}", who(review, target))),
        Vote::Skip if is_lobster => {
            missed_witness(review, meeting).map(|ignored| format!("you skipped{ignored}"))
        }
        Vote::NotCast => Some("you did not vote".into()),
        Vote::Skip | Vote::Unknown => None,
    }
}

fn exile(review: &Review, meeting: &Meeting) -> Option<String> {
    let seat = meeting.exiled.filter(|&seat| seat == review.seat)?;
    let voters =
        meeting.ballots.iter().filter(|ballot| ballot.vote == Vote::For(seat)).map(|ballot| ballot.seat);
    let by = match Vec::from_iter(voters).as_slice() {
        [] => String::new(),
        voters => format!(" by {}", seats(voters)),
    };
    let cause = match true_accusation(meeting, |accused| accused == seat) {
        Some((witness, _)) if witness == seat => ", after you confessed to a kill".into(),
        Some((witness, _)) => format!(", after seat {witness} truly said that you had killed"),
        None => after_false_claims(meeting, seat, seat),
    };
    Some(format!("you were voted out{by}{cause}"))
}

fn after_false_claims(meeting: &Meeting, about: Seat, own: Seat) -> String {
    let mut liars = meeting.liars(Some(about));
    liars.retain(|&seat| seat != own);
    match liars.len() {
        0 => String::new(),
        1 => format!(", after a false claim by {}", seats(&liars)),
        _ => format!(", after false claims by {}", seats(&liars)),
    }
}

fn missed_witness(review: &Review, meeting: &Meeting) -> Option<String> {
    let (witness, killer) = true_accusation(meeting, |accused| is_killers_role(review, accused))?;
    Some(format!(", though seat {witness} had truly said that seat {killer} killed"))
}

/// The first seat that truly said that another killed, and that other.
fn true_accusation(meeting: &Meeting, is_accused: impl Fn(Seat) -> bool) -> Option<(Seat, Seat)> {
    let mut claims = meeting.claims.iter().filter(|claim| claim.kind == ClaimKind::Killed);
    claims
        .find(|claim| claim.verdict == Verdict::True && is_accused(claim.about))
        .map(|claim| (claim.seat, claim.about))
}

fn is_killers_role(review: &Review, seat: Seat) -> bool {
    matches!(review.role_of(seat), Some(Role::CrabGeneric | Role::NeutralOctopus))
}

fn who(review: &Review, seat: Seat) -> String {
    review
        .role_of(seat)
        .map_or_else(|| format!("seat {seat}"), |role| format!("seat {seat}, {}", with_article(role)))
}

fn with_article(role: Role) -> String {
    let article = if role == Role::NeutralOctopus { "an" } else { "a" };
    format!("{article} {}", role.english_name())
}

fn seats(seats: &[Seat]) -> String {
    let numbers = Vec::from_iter(seats.iter().map(Seat::to_string)).join(", ");
    format!("{} {numbers}", if seats.len() == 1 { "seat" } else { "seats" })
}
