//! The reader, through its public interface.

mod accuracy;
mod any_text;
mod sentences;
mod tables;

use ccl_speech::{Claim, Reader, Table};

const ROOMS: [&str; 12] = [
    "bridge",
    "sonar",
    "lab",
    "greenhouse",
    "reactor",
    "mess_hall",
    "medbay",
    "engine_room",
    "workshop",
    "cargo_hold",
    "airlock",
    "hallway",
];

/// The table of the labelled speeches.
fn reader() -> Reader {
    let names: Vec<String> = serde_json::from_str(include_str!("../speeches/names.json")).expect("names");
    Reader::new(&Table { names: &names, rooms: &ROOMS })
}

/// Claims in short: `killed 3 5 lab; hearsay:in_room 2 lab by 4; role 1 lobster`.
fn brief(claims: &[Claim]) -> String {
    let one = |claim: &Claim| {
        let kind =
            claim.topic.map_or(claim.kind.id().into(), |topic| format!("{}:{}", claim.kind.id(), topic.id()));
        let parts = [
            Some(format!("{kind} {}", claim.about)),
            claim.other.map(|other| other.to_string()),
            claim.room.clone(),
            claim.role.clone(),
            claim.source.map(|source| format!("by {source}")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    };
    Vec::from_iter(claims.iter().map(one)).join("; ")
}
