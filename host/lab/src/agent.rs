//! A language model in a seat. The lab reaches it through traits, and waits for it.

use std::collections::BTreeSet;

use ccl_arena::DealError;
use ccl_game::{Request, Seat, Setup};
use ccl_manifest::ModuleId;
use ccl_recording::AgentMessage;
use ccl_runtime::{Command, Epoch, Runtime};

use crate::AgentFacts;

/// Before an agent's name, in a list of modules.
pub const AGENT_PREFIX: &str = "agent:";

/// The agent that shares a seat with its modules.
#[derive(Clone, Debug)]
pub struct SeatAgent {
    pub name: String,
    /// Of its settings and persona.
    pub sha256: String,
    /// The seat's modules that the user did not list: they are there for the agent to start.
    pub unlisted: BTreeSet<ModuleId>,
}

/// Gives one game its agents.
pub trait Agents {
    type Error: From<DealError>;

    /// None leaves the seat to its modules.
    fn join(&self, seat: Seat, setup: &Setup) -> Result<Option<Joined<'_, Self::Error>>, Self::Error>;
}

pub type Joined<'game, E> = Box<dyn AgentPlayer<E> + 'game>;

/// It is given nothing but what its seat's Runtime has, so it knows only that seat's view.
pub trait AgentPlayer<E> {
    /// Follows each epoch of the seat's frames and first starts.
    fn hear(&mut self, epoch: Epoch, runtime: &Runtime) -> Result<(), E>;

    /// Takes a turn, if one is due in this tick. Gives what was added to its conversation.
    fn play(&mut self, controls: &mut dyn Controls) -> Result<Vec<AgentMessage>, E>;

    /// Its turns and tokens so far.
    fn facts(&self) -> AgentFacts;
}

/// What an agent can do in its turn.
pub trait Controls {
    fn runtime(&self) -> &Runtime;

    /// Goes straight to the arena, as in live play. The error is the arena's reason.
    fn act(&mut self, request: &Request) -> Result<(), &'static str>;

    fn command(&mut self, command: Command) -> Epoch;
}

impl Agents for () {
    type Error = DealError;

    fn join(&self, _: Seat, _: &Setup) -> Result<Option<Joined<'_, DealError>>, DealError> {
        Ok(None)
    }
}
