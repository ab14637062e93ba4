//! A recording as a reel.

use std::collections::BTreeMap;
use std::io::{self, Read};

use ccl_arena::Overview;
use ccl_game::{Action, Seat};
use ccl_recording::{Decoder, Ending, Entry as Recorded, Reader, RecordedEpoch};
use ccl_runtime::Input;
use serde::Deserialize;

use crate::entry::{Topic, WORLD};
use crate::inspector::Inspector;
use crate::{Entry, Reel};

/// This is several times what 30 busy minutes make, and as many as a browser opens without a long wait.
const MAX_ENTRIES: usize = 2_000_000;

/// A recording's reel: everything for a headless game, and one seat's view for a live one. It is empty if
/// no seat began.
pub fn reel_of(reader: Reader<impl Read>) -> Vec<Entry> {
    let (mut entries, inspection) = read(reader);
    entries.extend(crate::false_claims(&entries));
    entries.extend(inspection);
    entries
}

/// Only what the inspector shows, to be added to the server's reel of the same game.
pub fn inspection_of(reader: Reader<impl Read>) -> Vec<Entry> {
    read(reader).1
}

/// The same as [`inspection_of`], for one seat of a game that is still being recorded.
#[derive(Default)]
pub struct LiveInspection {
    decoder: Decoder,
    inspector: Option<Inspector>,
}

impl LiveInspection {
    /// Takes the recording's next blob.
    pub fn follow(&mut self, blob: &[u8]) -> io::Result<()> {
        for recorded in self.decoder.follow(blob)? {
            match (recorded, &mut self.inspector) {
                (Recorded::Begin(seat, begin), none @ None) => {
                    *none = Some(Inspector::new(seat, begin.ranges.tick_ms))
                }
                (Recorded::Epoch(_, epoch), Some(inspector)) if inspector.entries.len() < MAX_ENTRIES => {
                    inspector.epoch(&epoch);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// It only ever grows at its end.
    pub fn entries(&self) -> &[Entry] {
        self.inspector.as_ref().map_or(&[], |inspector| &inspector.entries)
    }
}

fn read(mut reader: Reader<impl Read>) -> (Vec<Entry>, Vec<Entry>) {
    let everything = reader.header.seed.is_some();
    let (mut reel, mut inspectors) = (None::<Reel>, BTreeMap::<Seat, Inspector>::new());
    while let Some(recorded) = reader.next() {
        match (recorded, &mut reel) {
            (Recorded::Begin(seat, begin), reel) => {
                reel.get_or_insert_with(|| Reel::new(&begin.map, begin.ranges, &begin.names, everything));
                inspectors.entry(seat).or_insert_with(|| Inspector::new(seat, begin.ranges.tick_ms));
            }
            (Recorded::World(story), Some(reel)) => match Overview::deserialize(reader.overview()) {
                Ok(overview) => reel.world(&overview, &story),
                // The reader has no ending yet, so the page says that the game is cut short.
                Err(_) => break,
            },
            (Recorded::Epoch(seat, epoch), Some(reel)) => {
                show(reel, seat, &epoch, everything);
                inspectors.entry(seat).and_modify(|inspector| inspector.epoch(&epoch));
            }
            _ => {}
        }
        let inspected: usize = inspectors.values().map(|inspector| inspector.entries.len()).sum();
        if inspected + reel.as_ref().map_or(0, |reel| reel.entries().len()) > MAX_ENTRIES {
            break;
        }
    }
    let cut = Entry(0, WORLD, Topic::Cut(reader.ending() != Some(&Ending::Complete)));
    let focus = reader.header.focus.map(|seat| Entry(0, seat, Topic::Focus(true)));
    let game = reel
        .map_or_else(Vec::new, |reel| reel.into_entries().into_iter().chain(focus).chain([cut]).collect());
    (game, inspectors.into_values().flat_map(Inspector::finish).collect())
}

fn show(reel: &mut Reel, seat: Seat, epoch: &RecordedEpoch, has_story: bool) {
    if let Input::Frame(frame) = &epoch.input {
        reel.seat(&frame.state, &frame.events);
    }
    let requests =
        epoch.agent_actions.iter().chain(epoch.decided.actions.iter().map(|action| &action.request));
    for request in requests.filter(|_| !has_story) {
        if let Some(text) = &request.thinking {
            reel.aside(seat, text);
        }
        if let Action::Vote { seat: target } = request.action {
            reel.own_vote(seat, target);
        }
    }
}
