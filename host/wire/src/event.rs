use ccl_game::event::{Fields, is_reserved_key};
use ccl_game::{Event, Setup};
use serde_json::Value;

/// Fields that hold a player's name, and the field that holds the seat.
const NAMES: [(&str, &str); 8] = [
    ("killer", "killer_seat"),
    ("victim", "victim_seat"),
    ("speaker", "speaker_seat"),
    ("voter", "voter_seat"),
    ("reporter", "reporter_seat"),
    ("exiled", "exiled_seat"),
    ("target", "target_seat"),
    ("spotted_name", "spotted_seat"),
];
const LISTS_OF_NAMES: [(&str, &str); 3] =
    [("dead", "dead_seats"), ("speaking_order", "speaking_order_seats"), ("teammates", "teammates_seats")];

/// Reads an event from an object with a `type`. One without a tick gets the tick `now`.
pub fn read_event(value: Value, now: u32) -> Option<Event> {
    let Value::Object(mut fields) = value else { return None };
    let kind = fields.shift_remove("type")?.as_str()?.into();
    let tick = fields.shift_remove("tick").and_then(|tick| tick.as_u64()?.try_into().ok()).unwrap_or(now);
    fields.retain(|key, _| !is_reserved_key(key));
    Some(Event { kind, tick, fields })
}

/// Gives each name in an event its seat, where the server has not.
pub fn add_seats(event: &mut Event, setup: &Setup) {
    let seat = |name: &Value| setup.seat_of(name.as_str()?);
    let fields = &mut event.fields;
    for (name, seat_field) in NAMES {
        derive(fields, name, seat_field, |name| Some(seat(name)?.into()));
    }
    for (names, seats) in LISTS_OF_NAMES {
        derive(fields, names, seats, |names| Some(names.as_array()?.iter().filter_map(seat).collect()));
    }
    derive(fields, "tally", "tally_seats", |tally| {
        let by_seat = |name: &String| setup.seat_of(name).map_or(name.clone(), |seat| seat.to_string());
        Some(tally.as_object()?.iter().map(|(name, votes)| (by_seat(name), votes.clone())).collect())
    });
    let roles = fields.get_mut("roles").and_then(Value::as_array_mut);
    for player in roles.into_iter().flatten().filter_map(Value::as_object_mut) {
        derive(player, "name", "seat", |name| Some(seat(name)?.into()));
    }
}

fn derive(fields: &mut Fields, from: &str, to: &str, convert: impl Fn(&Value) -> Option<Value>) {
    if !fields.contains_key(to)
        && let Some(value) = fields.get(from).and_then(convert)
    {
        fields.insert(to.to_owned(), value);
    }
}
