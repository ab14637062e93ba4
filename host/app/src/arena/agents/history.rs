//! What a headless seat has seen, stored as an Owner stores it, so that the same mailbox presents it.

use std::cell::RefCell;

use ccl_error::Result;
use ccl_game::{Event, EventType, Request, Seat, Setup, State};
use ccl_lab::SeatModules;
use ccl_owner::stepwise::classified;
use ccl_runtime::{Epoch, Runtime};
use ccl_store::{Batch, Class, GameId, Source, Store};
use serde_json::json;

pub(super) struct History<'game> {
    pub store: Store,
    game: GameId,
    seat: Seat,
    modules: &'game SeatModules,
    /// A commit for each tick would cost more than the game.
    pending: RefCell<Batch>,
    last_kept: RefCell<Option<State>>,
}

impl<'game> History<'game> {
    pub fn new(seat: Seat, setup: &Setup, modules: &'game SeatModules) -> Result<Self> {
        let store = Store::in_memory()?;
        let game = store.begin_game("headless", seat, setup)?;
        Ok(Self { store, game, seat, modules, pending: RefCell::default(), last_kept: RefCell::default() })
    }

    /// Whether the epoch had an event that may call for a turn.
    pub fn add_epoch(&self, epoch: Epoch, runtime: &Runtime) -> bool {
        let declaration_of = |event: &Event| {
            let mut manifests = self.modules.modules.iter().map(|(loaded, _)| loaded.module.manifest());
            manifests.find(|it| Some(it.id.as_str()) == event.text("module"))?.events.get(event.kind.as_str())
        };
        let (mut pending, mut last_kept) = (self.pending.borrow_mut(), self.last_kept.borrow_mut());
        let known = pending.events.len();
        pending.events.extend(
            classified(epoch, Some(self.seat), declaration_of).filter(|it| it.class > Class::Internal),
        );
        let is_news =
            |state: &&State| last_kept.as_ref().is_none_or(|last| ccl_mailbox::changes_brief(last, state));
        if let Some(state) = runtime.state().filter(is_news) {
            pending.states.push(last_kept.insert(state.clone()).clone());
        }
        pending.events[known..].iter().any(|it| it.class > Class::EventsOnly)
    }

    pub fn add_action(&self, request: &Request, tick: u32) {
        let fields = json!(request).as_object().cloned().unwrap_or_default();
        let event = Event { fields, ..Event::new(EventType::ActionSent, tick) };
        self.pending.borrow_mut().events.push(ccl_mailbox::classify(event, Source::Owner, None));
    }

    /// With `state`, the store is as an Owner's would be. Without, only its events are.
    pub fn commit(&self, state: Option<&State>) -> Result<()> {
        let mut pending = self.pending.borrow_mut();
        let mut batch = Batch { events: std::mem::take(&mut pending.events), ..Batch::default() };
        if let Some(state) = state {
            batch.states = std::mem::take(&mut pending.states);
            batch.states.push(state.clone());
        }
        self.store.commit(self.game, &batch)?;
        Ok(())
    }
}
