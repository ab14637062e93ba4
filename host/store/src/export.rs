use std::io::{BufWriter, Write};

use ccl_game::State;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Cause, GameId, Result, Store, StoredEvent, history};

const EXPORT_SCHEMA: &str = "ccl.export.v1";

impl Store {
    /// Writes a game as JSON Lines: a header, then its states and events by tick. Gives the number of
    /// lines. `present` gives a state its public form. The checkpoint, the log and the named values are left out.
    pub fn export(&self, game: GameId, present: impl Fn(&State) -> Value, out: impl Write) -> Result<usize> {
        let (mut out, mut lines) = (BufWriter::new(out), 0);
        let mut write = |record: Value| {
            lines += 1;
            writeln!(out, "{record}").map_err(Cause::Export)
        };
        self.snapshot(|| {
            let (summary, setup) = (self.game(game)?, self.stored_setup(game)?);
            let mut events = self.events_of(game)?.into_iter().peekable();
            self.with_db(|db| {
                write(json!({"record": "game", "schema": EXPORT_SCHEMA, "game": summary, "setup": setup}))?;
                history::replay(db, game, |state| {
                    let state = State::deserialize(state)?;
                    while let Some(event) = events.next_if(|stored| stored.event.tick < state.tick) {
                        write(event_record(event))?;
                    }
                    write(json!({"record": "state", "state": present(&state)}))
                })?;
                events.try_for_each(|event| write(event_record(event)))
            })
        })?;
        out.flush().map_err(|error| self.error(Cause::Export(error)))?;
        Ok(lines)
    }
}

fn event_record(StoredEvent { seq, source, stored_ms, event, .. }: StoredEvent) -> Value {
    json!({
        "record": "event", "seq": seq, "source": source, "stored_ms": stored_ms,
        "type": event.kind, "tick": event.tick, "fields": event.fields,
    })
}
