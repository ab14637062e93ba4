use ccl_sdk::{Seat, read};

use crate::claim::{Claim, Kind};

/// A map may have long room ids, and a turn has only 300 characters.
const MOST_ROOM_CHARS: usize = 30;

/// What a speech may mention besides its claims.
#[derive(Default)]
pub struct Context {
    pub victim: Option<Seat>,
    /// The body's room, if the speaker reported it.
    pub found_in: Option<String>,
    pub own_room: &'static str,
    /// The killer and victim of each kill that the speaker saw.
    pub kills: Vec<(Seat, Seat)>,
}

pub fn say(claims: &[Claim], speaker: Seat, context: &Context) -> String {
    let mut sentences = Vec::new();
    if let (Some(victim), Some(room)) = (context.victim, &context.found_in) {
        sentences.push(format!("I found seat {victim} dead in the {}.", spoken(room)));
    } else if !context.own_room.is_empty() && claims.iter().all(|claim| claim.kind == Kind::Suspect) {
        let opening = one_of(&["I was in the", "I was busy in the", "I came from the"]);
        sentences.push(format!("{opening} {}.", spoken(context.own_room)));
    }
    sentences.extend(claims.iter().map(|&claim| sentence(claim, speaker, context)));
    if claims.is_empty() {
        sentences.push(
            one_of(&["I saw nothing odd.", "I have nothing on anyone.", "I would skip this one."]).into(),
        );
    }
    sentences.join(" ")
}

fn sentence(Claim { about, kind }: Claim, speaker: Seat, context: &Context) -> String {
    let own_victim = context.kills.iter().rfind(|&&(killer, _)| killer == about).map(|&(_, victim)| victim);
    let victim = own_victim.filter(|_| kind == Kind::Killed).or(context.victim);
    let victim = victim.map_or("the victim".into(), |seat| format!("seat {seat}"));
    let phrasings: &[&str] = match kind {
        Kind::Killed if about == speaker => &["Yes, I killed VICTIM, who was a danger to us."],
        Kind::NearBody if about == speaker => &["I was near the body, and I would rather not say why."],
        Kind::Killed => &["I saw seat # kill VICTIM!", "Seat # killed VICTIM right in front of me."],
        Kind::NearBody => &["I saw seat # near the body.", "Seat # was near the body just before."],
        Kind::WithVictim => &["I last saw VICTIM with seat #.", "Seat # went off with VICTIM."],
        Kind::Lying => &["Seat # is lying.", "That is a lie, seat #."],
        Kind::Suspect => &["I suspect seat #.", "My vote goes to seat #.", "Seat # looks suspicious to me."],
        Kind::Innocent => &["Seat # was with me.", "I can vouch for seat #."],
    };
    one_of(phrasings).replace('#', &about.to_string()).replace("VICTIM", &victim)
}

fn one_of(phrasings: &[&'static str]) -> &'static str {
    read::choose(phrasings).copied().unwrap_or_default()
}

fn spoken(room: &str) -> String {
    room.chars().take(MOST_ROOM_CHARS).map(|letter| if letter == '_' { ' ' } else { letter }).collect()
}
