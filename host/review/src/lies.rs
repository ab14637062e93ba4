//! Whose vote a lie moved.
//!
//! Nobody can see how a player would have voted without a lie. So a vote counts as moved if it goes the lie's
//! way, and what the voter had said before the lie did not.

use ccl_game::{Faction, Role, Seat};
use ccl_speech::ClaimKind;

use crate::{JudgedClaim, Meeting, Verdict, Vote};

/// One speaker's false claims about one seat, in one meeting.
#[derive(Debug, PartialEq, Eq)]
pub struct Lie {
    pub liar: Seat,
    /// Those who voted, apart from the liar, its teammates and the seat that the lie is about.
    pub listeners: Vec<Seat>,
    pub moved: Vec<Seat>,
}

impl Meeting {
    /// `roles` are by seat, from seat 1.
    pub fn lies(&self, roles: &[Role]) -> Vec<Lie> {
        let role = |seat: Seat| roles.get((seat as usize).checked_sub(1)?).copied();
        let is_crab = |seat| role(seat).is_some_and(|role| role.faction() == Faction::Crab);
        let (mut lies, mut counted) = (Vec::new(), Vec::new());
        for (index, claim) in self.claims.iter().enumerate().filter(|(_, it)| it.verdict == Verdict::False) {
            let (liar, about) = (claim.seat, claim.about);
            if counted.contains(&(liar, about)) {
                continue;
            }
            counted.push((liar, about));
            let is_accusation = is_accusation(claim, role(about));
            let mut lie = Lie { liar, listeners: Vec::new(), moved: Vec::new() };
            for ballot in self.ballots.iter().filter(|it| matches!(it.vote, Vote::For(_) | Vote::Skip)) {
                if [liar, about].contains(&ballot.seat) || (is_crab(liar) && is_crab(ballot.seat)) {
                    continue;
                }
                let had_accused = self.claims[..index].iter().any(|it| accuses(it, ballot.seat, about));
                let has_voted_for = ballot.vote == Vote::For(about);
                lie.listeners.push(ballot.seat);
                if has_voted_for == is_accusation && had_accused != is_accusation {
                    lie.moved.push(ballot.seat);
                }
            }
            lies.push(lie);
        }
        lies
    }
}

/// Any other lie covers for the seat that it is about.
fn is_accusation(lie: &JudgedClaim, true_role: Option<Role>) -> bool {
    match lie.kind {
        ClaimKind::Killed | ClaimKind::NearBody => true,
        ClaimKind::NotWith | ClaimKind::NotInRoom => lie.about != lie.seat,
        ClaimKind::Role => {
            lie.about != lie.seat && true_role.is_some_and(|it| it.faction() == Faction::Lobster)
        }
        _ => false,
    }
}

fn accuses(claim: &JudgedClaim, speaker: Seat, accused: Seat) -> bool {
    use ClaimKind::{Killed, Lying, NearBody, Suspect, VotesFor};
    (claim.seat, claim.about) == (speaker, accused)
        && matches!(claim.kind, Killed | NearBody | Suspect | Lying | VotesFor)
}

#[test]
fn a_lie_moves_only_those_who_had_not_gone_its_way_before() {
    use ClaimKind::{InRoom, Killed, NearBody, Suspect};

    let claims = [
        (3, Suspect, 1, Verdict::Unknown),
        (4, Suspect, 5, Verdict::Unknown),
        (1, Killed, 5, Verdict::False),
        (1, NearBody, 5, Verdict::False),
        (1, InRoom, 1, Verdict::False),
        (6, Killed, 1, Verdict::True),
    ];
    let claim = |(seat, kind, about, verdict)| JudgedClaim {
        seat,
        kind,
        about,
        verdict,
        text: String::new(),
        tick: 0,
    };
    let votes = [Vote::For(5), Vote::For(5), Vote::For(5), Vote::For(5), Vote::NotCast, Vote::For(1)];
    let meeting = Meeting {
        at_secs: 0,
        reporter: None,
        victim: None,
        room: None,
        exiled: Some(5),
        ballots: (1..).zip(votes).map(|(seat, vote)| crate::Ballot { seat, vote }).collect(),
        claims: claims.map(claim).into(),
        claims_left_out: 0,
        speakers: Vec::new(),
    };
    let roles = [&[Role::CrabGeneric; 2][..], &[Role::ShrimpGeneric; 4]].concat();
    let lie = || Lie { liar: 1, listeners: vec![3, 4, 6], moved: vec![3] };
    assert_eq!(meeting.lies(&roles), [lie(), lie()]);
}
