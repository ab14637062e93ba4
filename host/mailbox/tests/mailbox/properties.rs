//! Floods of random events. Each carries its own number, as `#N#` in its text.

use std::collections::BTreeSet;

use ccl_game::Event;
use ccl_mailbox::MAX_LINE_UNITS;
use ccl_manifest::Urgency;
use ccl_store::{NewEvent, Seq};
use fastrand::Rng;
use serde_json::Value;

use crate::fixture::*;

fn random_event(rng: &mut Rng, seq: Seq) -> NewEvent {
    let letters = ['a', '虾', '🦞', '"', '\n', '<', '\u{1b}', '\u{2028}', '\\'];
    let length = if rng.bool() { rng.usize(..10) } else { rng.usize(..=300) };
    let text: String = (0..length).map(|_| letters[rng.usize(..letters.len())]).collect();
    let text = format!("#{seq}#{text}");
    match rng.u32(..7) {
        0 => visual(Urgency::Spatial, "text", text),
        1 => visual(Urgency::Key, "text", text),
        2 => from_server(Event::new("behavior_ended", 0).with("result", text)),
        3 => empty_event("noise"),
        4 => empty_event("tasks_changed"),
        _ => speech(&text),
    }
}

/// The numbers of the events that a line gives whole.
fn whole_in(line: &Value) -> Vec<Seq> {
    let messages =
        line["messages"].as_array().expect("messages").iter().skip(usize::from(line["truncated"] == true));
    messages.filter_map(|message| message.as_str()?.split('#').nth(1)?.parse().ok()).collect()
}

/// Commits a random burst, and gives the newest number.
fn burst(fixture: &Fixture, rng: &mut Rng, last: Seq) -> Seq {
    let count = if rng.u32(..40) == 0 { 300 } else { rng.i64(0..5) };
    fixture.commit((1..=count).map(|offset| random_event(rng, last + offset)))
}

#[test]
fn in_a_flood_lines_keep_the_hosts_limits_and_a_turn_arrives_at_once() {
    for seed in 0..4 {
        let (mut fixture, mut rng, mut last) = (Fixture::new(), Rng::with_seed(seed), 0);
        for step in 1..=120 {
            last = burst(&fixture, &mut rng, last);
            if step % 20 == 0 {
                last = fixture.commit([empty_event("speech_your_turn")]);
                assert_eq!(fixture.run(0)[0]["events"][0], "speech_your_turn", "seed {seed}");
            }
            fixture.run(rng.u64(400..1000));
        }
        fixture.finish();
        // The host's bucket, counted in the milliseconds that it takes to fill.
        let (mut credit_ms, mut previous_ms) = (20_000, 0);
        for (at_ms, line) in &fixture.lines {
            credit_ms = (credit_ms + at_ms - previous_ms).min(20_000);
            assert!(credit_ms >= 2000, "seed {seed}: the host would drop a line at {at_ms}");
            (credit_ms, previous_ms) = (credit_ms - 2000, *at_ms);
            assert!(line.encode_utf16().count() <= MAX_LINE_UNITS, "seed {seed}: {line}");
            assert!(
                !line.contains(['<', '\u{1b}', '\u{2028}']) && parse(line).is_object(),
                "seed {seed}: {line}"
            );
        }
        assert!(fixture.lines.len() > 30, "seed {seed}");
    }
}

#[test]
fn monitor_and_events_together_give_each_visible_event_once_across_restarts() {
    for seed in 0..6 {
        let (mut fixture, mut rng, mut last) = (Fixture::new(), Rng::with_seed(seed), 0);
        let mut read = Vec::new();
        for _ in 0..60 {
            last = burst(&fixture, &mut rng, last);
            match rng.u32(..12) {
                0 => fixture.restart(),
                1 => read.extend(fixture.read_events()),
                2 => {
                    fixture.monitor = None;
                    read.extend(fixture.read_events());
                    fixture.restart();
                }
                _ => drop(fixture.run(rng.u64(..3000))),
            }
        }
        fixture.run(60_000);
        read.extend(fixture.read_events());
        let mut given: Vec<_> = fixture.lines.iter().flat_map(|(_, line)| whole_in(&parse(line))).collect();
        assert!(!given.is_empty() && !read.is_empty(), "seed {seed}");
        given.extend(read.iter().filter_map(|event| event["seq"].as_i64()));
        assert_eq!(given.len() as Seq, last, "seed {seed}");
        assert_eq!(BTreeSet::from_iter(given), (1..=last).collect(), "seed {seed}");
    }
}
