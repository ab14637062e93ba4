//! The Actions on their way to the server, and the callers that wait for their results.

use std::collections::HashMap;

use ccl_client::{Actions, Order};
use ccl_game::{Action, Request};
use ccl_runtime::{Input, Outgoing, Refused, Source};

use super::Reply;
use super::speeches::Speeches;

pub(super) struct Orders {
    actions: Actions,
    /// The open orders, by id. The client answers every order, so neither map grows without bound.
    from_behaviors: HashMap<String, u64>,
    from_agent: HashMap<String, (Request, Vec<Reply>)>,
    pub input: Option<Input>,
    /// The refusals that the Runtime's next frame will carry.
    pub refusals: Vec<Refused>,
    pub meeting: u32,
    pub speeches: Speeches,
}

impl Orders {
    pub fn new(actions: Actions) -> Self {
        let (from_behaviors, from_agent, refusals) = Default::default();
        Self {
            actions,
            from_behaviors,
            from_agent,
            input: None,
            refusals,
            meeting: ccl_wire::NO_MEETING,
            speeches: Speeches::default(),
        }
    }

    /// Sends an order of the agent's. A retry of an order that is still open waits for the same answer.
    pub fn send_for_agent(&mut self, order: Order, reply: Reply) {
        if let Some((_, waiting)) = self.from_agent.get_mut(&order.id) {
            return waiting.push(reply);
        }
        match self.actions.send(order.clone()) {
            Ok(()) => drop(self.from_agent.insert(order.id, (order.request, vec![reply]))),
            Err(error) => drop(reply.send(Err(error.into()))),
        }
    }

    pub fn take_agent_order(&mut self, id: &str) -> Option<(Request, Vec<Reply>)> {
        self.from_agent.remove(id)
    }

    pub fn settle_behavior_order(&mut self, id: &str, refusal: Option<&str>) {
        let refused = self.from_behaviors.remove(id).zip(refusal);
        self.refusals.extend(refused.map(|(id, reason)| Refused { id, reason: reason.into() }));
    }
}

impl Source for Orders {
    fn poll_input(&mut self) -> Option<Input> {
        self.input.take()
    }

    fn submit(&mut self, Outgoing { id, request, .. }: &Outgoing) {
        let mut order = Order::new(request.clone());
        if let Action::Speech { text, .. } = &request.action {
            order.id = self.speeches.next_id(text, self.meeting);
        }
        if matches!(request.action, Action::Speech { .. } | Action::Skip | Action::Vote { .. }) {
            order = order.in_meeting(self.meeting);
        }
        let order_id = order.id.clone();
        match self.actions.send(order) {
            Ok(()) => drop(self.from_behaviors.insert(order_id, *id)),
            Err(_) => self.refusals.push(Refused { id: *id, reason: "not_connected".into() }),
        }
    }
}
