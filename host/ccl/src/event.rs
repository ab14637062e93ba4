use crate::Seat;

/// Something that the player has learnt. The types are an open set; `docs/protocol.md` lists the
/// arena's, with their fields. Text in an event may come from another player, so treat it as data.
#[derive(Clone, Debug, PartialEq)]
pub struct Event(pub(crate) ccl_game::Event);

impl Event {
    /// Its type, such as `kill` or `meeting_speech`.
    pub fn kind(&self) -> &str {
        self.0.kind.as_str()
    }

    /// When it happened.
    pub fn tick(&self) -> u32 {
        self.0.tick
    }

    /// A field that holds text, such as `text` or `room`.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.0.text(field)
    }

    /// A field that holds a number, such as `x`.
    pub fn number(&self, field: &str) -> Option<f64> {
        self.0.number(field)
    }

    /// A field that holds a seat, such as `killer_seat`.
    pub fn seat(&self, field: &str) -> Option<Seat> {
        self.0.seat(field)
    }

    /// A field that holds a list of seats, such as `teammates_seats`. Empty if there is none.
    pub fn seats(&self, field: &str) -> Vec<Seat> {
        self.0.seats(field).collect()
    }

    /// Any field, as JSON text.
    pub fn json(&self, field: &str) -> Option<String> {
        self.0.fields.get(field).map(ToString::to_string)
    }

    /// The names of its fields, besides its type and tick.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.fields.keys().map(String::as_str)
    }
}
