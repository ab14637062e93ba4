//! The short commands of play, as an agent's tools.

mod arguments;
mod table;
mod turn_call;

use std::sync::Arc;

use ccl_agent_hosts::{Tool, Tools};
use ccl_error::{Code, Error, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::arguments::{NoArguments, describe, misuse, read};
pub(crate) use self::turn_call::TurnCall;
use crate::workspace::Context;
use crate::workspace::accounts::Account;

/// Each holds the one before it. None installs, publishes, builds, or reads a file by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ToolSet {
    /// For a game that is under way.
    Turn,
    /// Also for beginning, waiting for and leaving games.
    Play,
    /// Also for accounts, personas and the settings of modules.
    Setup,
}

type Call = dyn Fn(&Context, &Tool, &Value) -> Result<Value> + Send + Sync;

/// A use case that an agent may call.
pub struct Offer {
    /// The command that does the same, such as `behavior start`.
    pub command: &'static str,
    pub tool: Tool,
    call: Box<Call>,
}

impl Offer {
    fn new<A: DeserializeOwned + JsonSchema + 'static, R: Serialize + 'static>(
        command: &'static str,
        description: &str,
        call: fn(&Context, A) -> Result<R>,
    ) -> Self {
        let call = move |context: &Context, tool: &Tool, given: &Value| {
            Ok(json!(call(context, read(tool, given)?)?))
        };
        Self { command, tool: describe::<A>(command, description), call: Box::new(call) }
    }
}

impl ToolSet {
    pub fn offers(self) -> Vec<Offer> {
        let mut offers = table::turn();
        if self >= Self::Play {
            offers.extend(table::play());
        }
        if self >= Self::Setup {
            offers.extend(table::setup());
        }
        offers
    }

    /// With no `account`, each call acts for the one in use at that time.
    pub fn tools(self, context: &Context, account: Option<&Account>) -> Result<Tools> {
        let (context, offers) = (context.pinned(account)?, self.offers());
        let (program, tools) = (context.program()?, offers.iter().map(|offer| offer.tool.clone()).collect());
        let call = move |name: &str, arguments: &Value| {
            let offer = offers.iter().find(|offer| offer.tool.name == name).ok_or_else(|| {
                Error::new(
                    Code::UnknownTool,
                    format!("there is no tool {name:?}"),
                    "Use one of the listed tools.",
                )
            })?;
            // The tools outlive many changes to the configuration.
            (offer.call)(&context.reloaded(), &offer.tool, arguments)
        };
        Ok(Tools::new(tools, program, Arc::new(call)))
    }
}
