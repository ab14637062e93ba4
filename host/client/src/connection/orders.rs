//! Orders from the time they are given until their outcome is known.

use std::collections::VecDeque;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::frames::Frames;
use super::{ActionResult, Order, Update};

const MAX_OPEN_ORDERS: usize = 128;
/// The arena closes a stream on a longer message, and a resend would close the next one too.
const MAX_MESSAGE_BYTES: usize = 16 << 10;

struct OpenOrder {
    order: Order,
    given_at: Instant,
    /// When it was sent on the current link, if it was.
    sent_at: Option<Instant>,
    was_sent: bool,
}

#[derive(Default)]
pub(super) struct Orders {
    open: VecDeque<OpenOrder>,
}

impl Orders {
    pub fn add(&mut self, order: Order, now: Instant, out: &mut Vec<Update>) {
        if self.open.len() == MAX_OPEN_ORDERS {
            out.push(Update::Outcome { id: order.id, outcome: ActionResult::Refused("rate_limited".into()) });
        } else {
            self.open.push_back(OpenOrder { order, given_at: now, sent_at: None, was_sent: false });
        }
    }

    /// Returns the messages for the orders that the current link has not sent yet.
    pub fn take_unsent(
        &mut self,
        frames: &Frames,
        resumes: bool,
        now: Instant,
        out: &mut Vec<Update>,
    ) -> Vec<String> {
        let mut messages = Vec::new();
        self.open.retain_mut(|open| {
            if open.sent_at.is_none() {
                match message(&open.order, frames, resumes) {
                    Ok(message) => messages.push(message),
                    Err(reason) => {
                        out.push(open.give_up(reason));
                        return false;
                    }
                }
                (open.sent_at, open.was_sent) = (Some(now), true);
            }
            true
        });
        messages
    }

    /// Closes the order that a result answers. Without ids, results come in the order of their actions.
    pub fn on_result(&mut self, result: &Value, quote: impl Fn(&str) -> String, out: &mut Vec<Update>) {
        let id = result["action_id"].as_str();
        let is_answered =
            |open: &OpenOrder| open.sent_at.is_some() && id.is_none_or(|id| id == open.order.id);
        let Some(index) = self.open.iter().position(is_answered) else { return };
        let Some(open) = self.open.remove(index) else { return };
        let errors = [&result["error"], &result["data"]["error"]];
        let reason = errors.into_iter().find_map(|error| error.as_str().or(error["message"].as_str()));
        let outcome = match reason.filter(|reason| !reason.is_empty()) {
            Some(reason) => ActionResult::Refused(quote(reason)),
            None if result["success"] == false => ActionResult::Refused("refused".into()),
            None => ActionResult::Accepted(ccl_wire::from_value(result["data"].clone()).unwrap_or_default()),
        };
        out.push(Update::Outcome { id: open.order.id, outcome });
    }

    pub fn oldest_sent_at(&self) -> Option<Instant> {
        self.open.iter().find_map(|open| open.sent_at)
    }

    /// Marks sent orders to be sent again, if the server will recognize their ids. Otherwise they are given
    /// up.
    pub fn on_link_lost(&mut self, resumes: bool, out: &mut Vec<Update>) {
        self.open.iter_mut().for_each(|open| open.sent_at = None);
        self.close(|open| open.was_sent && !resumes, "not_connected", out);
    }

    /// Gives up the orders that are older than `lifetime`. Returns true if one was sent on the current
    /// link.
    pub fn expire(&mut self, now: Instant, lifetime: std::time::Duration, out: &mut Vec<Update>) -> bool {
        let is_due = |open: &OpenOrder| open.given_at + lifetime <= now;
        let is_on_link = self.open.iter().any(|open| is_due(open) && open.sent_at.is_some());
        self.close(is_due, "not_connected", out);
        is_on_link
    }

    pub fn close_all(&mut self, reason: &str, out: &mut Vec<Update>) {
        self.close(|_| true, reason, out);
    }

    fn close(&mut self, is_due: impl Fn(&OpenOrder) -> bool, reason: &str, out: &mut Vec<Update>) {
        out.extend(self.open.iter().filter(|open| is_due(open)).map(|open| open.give_up(reason)));
        self.open.retain(|open| !is_due(open));
    }
}

impl OpenOrder {
    fn give_up(&self, reason: &str) -> Update {
        let outcome =
            if self.was_sent { ActionResult::Unknown } else { ActionResult::Refused(reason.into()) };
        Update::Outcome { id: self.order.id.clone(), outcome }
    }
}

fn message(order: &Order, frames: &Frames, resumes: bool) -> Result<String, &'static str> {
    let setup = frames.setup.as_ref().ok_or("not_connected")?;
    let mut action = ccl_wire::Action::new(&order.request, setup, frames.state.you.at)?;
    if resumes {
        // The server judges the meeting, since it alone knows whether this id has acted already.
        (action.action_id, action.meeting_id) = (Some(order.id.clone()), order.meeting);
    } else if order.meeting.is_some_and(|meeting| meeting != frames.meeting) {
        return Err(ccl_wire::WRONG_MEETING);
    }
    let message = json!({ "type": "action", "data": action }).to_string();
    if message.len() > MAX_MESSAGE_BYTES { Err("too_long") } else { Ok(message) }
}
