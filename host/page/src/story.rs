//! A reel as the story that a review reads.

use std::sync::Arc;

use ccl_game::{Map, Point, Setup};
use ccl_review::{Story, Verdict};

use crate::entry::{Entry, Topic, WORLD};

/// None if the reel has no setup with a sound map.
pub fn story_of(entries: &[Entry]) -> Option<Story> {
    let stage = entries
        .iter()
        .find_map(|entry| if let Topic::Setup(stage) = &entry.2 { Some(stage) } else { None })?;
    let own_seat = entries.iter().find(|entry| matches!(entry.2, Topic::Own(_))).map(|entry| entry.1);
    let map = Arc::new(Map::new(stage.map.clone()).ok()?);
    let setup = Setup { map, ranges: stage.ranges, names: stage.names.clone() };
    let mut story = Story::new(setup, if stage.everything { None } else { Some(own_seat?) });
    for &Entry(tick, seat, ref topic) in entries {
        match topic {
            Topic::Role(role) => story.set_role(seat, role),
            Topic::At(spot) => {
                story.add_position(tick, seat, spot.map(|[x, y]| Point { x: x.into(), y: y.into() }))
            }
            Topic::News(event) | Topic::Event(event) => {
                story.add_event(event.clone(), (seat != WORLD).then_some(seat))
            }
            _ => {}
        }
    }
    Some(story)
}

/// The entries that mark a reel's false claims. There are none unless it reaches the game's end.
pub fn false_claims(entries: &[Entry]) -> Vec<Entry> {
    let Some(story) = story_of(entries).filter(|story| story.ending().is_some()) else { return Vec::new() };
    let claims = ccl_review::meetings(&story).into_iter().flat_map(|meeting| meeting.claims);
    let claims = Vec::from_iter(claims.filter(|claim| claim.verdict == Verdict::False));
    let speeches = claims.chunk_by(|a, b| (a.tick, a.seat) == (b.tick, b.seat)).map(|claims| {
        let mut words = Vec::from_iter(claims.iter().map(|claim| claim.text.clone()));
        words.dedup();
        Entry(claims[0].tick, claims[0].seat, Topic::FalseClaims(words))
    });
    speeches.collect()
}
