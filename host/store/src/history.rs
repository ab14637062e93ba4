//! A game's states. Each row of the history holds only the fields that differ from the row before.

use ccl_game::{State, You};
use rusqlite::{Connection, params};
use serde::Deserialize;
use serde_json::Value;

use crate::json::Json;
use crate::open::{DbResult, execute};
use crate::{GameId, Result, Store};

impl Store {
    /// The last state committed, exactly.
    pub fn latest_state(&self, game: GameId) -> Result<Option<State>> {
        let sql = "SELECT latest_state FROM progress WHERE game = ? AND latest_state IS NOT NULL";
        self.row(sql, [game], |row| row.get(0).map(|Json(state)| state))
    }

    /// Visits, in order, each state in which more changed than the tick and the countdowns.
    pub fn replay_states(&self, game: GameId, mut visit: impl FnMut(State)) -> Result<()> {
        self.with_db(|db| {
            replay(db, game, |state| {
                visit(State::deserialize(state)?);
                Ok(())
            })
        })
    }
}

pub(crate) fn replay(
    db: &Connection,
    game: GameId,
    mut visit: impl FnMut(&Value) -> DbResult<()>,
) -> DbResult<()> {
    let mut state = Value::Null;
    let mut statement = db.prepare_cached("SELECT patch FROM states WHERE game = ? ORDER BY id")?;
    for patch in statement.query_map([game], |row| row.get::<_, Json<Value>>(0))? {
        apply(&mut state, patch?.0);
        visit(&state)?;
    }
    Ok(())
}

pub(crate) fn append(db: &Connection, game: GameId, states: &[State]) -> DbResult<()> {
    let Some(latest) = states.last() else { return Ok(()) };
    let mut select =
        db.prepare_cached("SELECT coalesce(history_state, 'null') FROM progress WHERE game = ?")?;
    let Json::<Value>(mut base) = select.query_row([game], |row| row.get(0))?;
    let mut facts = Option::<State>::deserialize(&base)?.as_ref().map(without_timers);
    for state in states {
        let new_facts = Some(without_timers(state));
        if new_facts != facts {
            let new = serde_json::to_value(state)?;
            let sql = "INSERT INTO states (game, patch) VALUES (?, ?)";
            execute(db, sql, params![game, Json(difference(&base, &new))])?;
            (base, facts) = (new, new_facts);
        }
    }
    let sql = "UPDATE progress SET latest_state = ?, history_state = ? WHERE game = ?";
    execute(db, sql, params![Json(latest), Json(base), game]).map(drop)
}

fn without_timers(state: &State) -> State {
    let kill_cooldown_secs = state.you.kill_cooldown_secs.map(|secs| if secs > 0.0 { 1.0 } else { 0.0 });
    let you = You { remaining_secs: None, kill_cooldown_secs, ..state.you.clone() };
    let mut state = State { tick: 0, you, ..state.clone() };
    state.emergency.iter_mut().for_each(|emergency| emergency.remaining_secs = 0.0);
    state.meeting.iter_mut().for_each(|meeting| meeting.remaining_secs = None);
    state
}

/// The patch that turns `old` into `new`. Unlike in a JSON merge patch, null is a value here: a state's
/// objects never lose a key.
fn difference(old: &Value, new: &Value) -> Value {
    let (Value::Object(old), Value::Object(new)) = (old, new) else { return new.clone() };
    let changed = new.iter().filter(|&(key, value)| old.get(key) != Some(value));
    changed.map(|(key, value)| (key, difference(old.get(key).unwrap_or(&Value::Null), value))).collect()
}

fn apply(state: &mut Value, patch: Value) {
    match (state, patch) {
        (Value::Object(state), Value::Object(patch)) => {
            patch.into_iter().for_each(|(key, value)| apply(state.entry(key).or_insert(Value::Null), value));
        }
        (state, patch) => *state = patch,
    }
}
