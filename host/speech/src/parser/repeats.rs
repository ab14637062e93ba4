//! The last claim, said again of another: "3 is clear, and so is 5".

use super::Parser;
use crate::claim::ClaimKind::{InRoom, Innocent, Lying, Role, Suspect};
use crate::findings::Finding;
use crate::word::Role::{Generic, Lobster};

impl Parser<'_> {
    pub(super) fn read_likewise(&mut self) {
        self.end_statement();
        let seats = self.take_object().unwrap_or_default();
        let Some(last) = self.findings.last().filter(|last| last.span.end > self.previous.start) else {
            return;
        };
        let (kind, seats) = match (last.kind, last.role) {
            (Suspect | Lying, _) => (last.kind, self.context.others(seats)),
            (Innocent | InRoom, _) => (last.kind, seats),
            (Role, Some(Lobster | Generic)) => (Innocent, seats),
            _ => return,
        };
        let (other, room) = (last.other, last.room);
        seats.iter().for_each(|&seat| self.claim(Finding { other, room, ..Finding::new(kind, seat) }));
    }
}
