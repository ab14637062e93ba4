//! The agents that ccl drives itself, one turn for each batch of events.
//!
//! Internal to ccl. A [`Driver`] is one of the Owner's outputs. It reaches the game only through
//! the play tools, as any other agent does, and whatever goes wrong with an agent costs one turn. A
//! [`SteppedDriver`] is the same driver at a headless table.

mod acp;
mod agent;
mod cli;
mod config;
mod detect;
mod diagnosis;
mod driver;
mod guard;
mod http;
mod inbox;
mod process;
mod prompt;
mod replies;
mod reply;
mod roster;
mod secret;
mod transcript;
mod turn_loop;

pub use agent::expand_home;
pub use config::{AgentConfig, Kind};
pub use detect::detect;
pub use driver::{CheckReport, Driver, DriverDeps, Place, SteppedDriver, TurnReport};
pub use prompt::Character;
pub use replies::{Replies, Spending, Stop, Unfinished, Used};
pub use roster::{ListedAgent, Roster};
pub use transcript::transcripts_of;

const MAX_ERROR_CHARS: usize = 300;

/// The error is why a turn was lost, in words for the user. The driver hides the secrets in it.
type Fallible<T> = Result<T, String>;

/// The first `max_chars` characters of the text.
fn cut(text: &str, max_chars: usize) -> &str {
    text.char_indices().nth(max_chars).map_or(text, |(end, _)| &text[..end])
}
