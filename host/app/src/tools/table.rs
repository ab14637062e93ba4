//! Which use cases are tools.
//!
//! Other players write into an agent's context, so this is a list of what is allowed: a use case or an
//! option that is added later is offered to nobody until it is named here. The comment on an argument
//! is what the agent reads of it.

use ccl_error::Result;
use ccl_game::event::Fields;
use ccl_manifest::Kind;
use ccl_store::GameId;
use ccl_wire::TrainingMode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{NoArguments, Offer, misuse};
use crate::account::{self, persona};
use crate::modules::{Inputs, listing, switches};
use crate::play::behavior::{self, CancelLayer, Fallback};
use crate::play::events::{self, ReadEvents};
use crate::play::values::{Ballot, RoleName};
use crate::play::{act, game, load, look, review, watch};
use crate::workspace::{Context, configure};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Text {
    /// What to say
    pub text: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Vote {
    /// A seat's number, or `skip`
    pub seat: Ballot,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Module {
    /// The module's id, or its name alone if no other has it
    pub id: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Cancel {
    /// Which one to end
    pub layer: Option<CancelLayer>,
}

#[derive(Deserialize, JsonSchema)]
struct Mode {
    /// How the bots play
    #[schemars(with = "String", extend("enum" = TrainingMode::ALL))]
    mode: TrainingMode,
}

#[derive(Deserialize, JsonSchema)]
struct LockedRole {
    /// The role to play
    role: RoleName,
}

#[derive(Deserialize, JsonSchema)]
struct Register {
    /// Only tell whether the server wants an invite code
    #[serde(default)]
    check: bool,
    /// What other players see [default: one is made up]
    name: Option<String>,
    /// From the arena's operator
    invite_code: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    /// Its name
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Idle {
    /// In milliseconds; 500 unless you set it
    ms: u32,
}

#[derive(Deserialize, JsonSchema)]
struct SetFallback {
    /// The module's id, or its name alone if no other has it
    id: String,
    /// For this role alone [default: every role]
    role: Option<RoleName>,
}

#[derive(Deserialize, JsonSchema)]
struct Roles {
    /// For this role alone [default: every role]
    role: Option<RoleName>,
}

#[derive(Deserialize, JsonSchema)]
struct Configure {
    /// The module's id, or its name alone if no other has it
    id: String,
    /// The inputs, as a JSON object
    #[serde(default)]
    #[schemars(with = "Fields")]
    input: Inputs,
    /// Forget the inputs that were set before
    #[serde(default)]
    reset: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Review {
    /// Which game, counting from 1 [default: the latest that is finished]
    game: Option<GameId>,
    /// Give every claim, and not only those that matter most
    #[serde(default)]
    full: bool,
    /// Give your record by role, over all games
    #[serde(default)]
    all: bool,
}

pub fn turn() -> Vec<Offer> {
    vec![
        Offer::new(
            "brief",
            "Show what you need in order to speak and vote: who was where, what was said, the time left",
            |context, NoArguments {}| look::brief(context),
        ),
        Offer::new("peek", "Show the state", |context, NoArguments {}| look::peek(context)),
        Offer::new("map", "List the rooms, their neighbours and their tasks", |context, NoArguments {}| {
            look::map(context)
        }),
        Offer::new(
            "speak",
            "Speak: on your turn in a meeting, or to those in earshot",
            |context, Text { text }| act::speak(context, &text),
        ),
        Offer::new("vote", "Vote a seat out, or skip", |context, Vote { seat }| act::vote(context, seat)),
        Offer::new(
            "aside",
            "Outside a meeting, say something that only your user and spectators see",
            |context, Text { text }| act::aside(context, &text),
        ),
        Offer::new(
            "behavior list",
            "List the Behaviors, and any that cannot be used",
            |context, NoArguments {}| listing::list(context, Kind::Behavior),
        ),
        Offer::new(
            "behavior info",
            "Show what a Behavior may do, and its inputs",
            |context, Module { id }| listing::info(context, Kind::Behavior, &id),
        ),
        Offer::new("behavior start", "Start a Behavior, in place of the one in its layer", behavior::start),
        Offer::new(
            "behavior status",
            "Show the control stack, and which layer has control",
            |context, NoArguments {}| behavior::status(context),
        ),
        Offer::new(
            "behavior cancel",
            "End the top Behavior, or the one in a layer",
            |context, Cancel { layer }| behavior::cancel(context, layer),
        ),
    ]
}

pub fn play() -> Vec<Offer> {
    vec![
        Offer::new(
            "load",
            "Read this before playing: account, persona, memory, modules, and what to do next",
            |context, NoArguments {}| load::load(context),
        ),
        Offer::new("events", "Read the unread events in full, with the state", read_events),
        Offer::new(
            "game quit",
            "Leave the queue, room or game, and end the Owner",
            |context, NoArguments {}| game::quit(context),
        ),
        Offer::new(
            "game start-room",
            "Begin the next game of your room; bots take the empty seats",
            |context, NoArguments {}| game::start_round(context),
        ),
        Offer::new("game training mode", "Choose the bots of the next game", |context, Mode { mode }| {
            game::set_training_mode(context, mode)
        }),
        Offer::new(
            "game training role-lock",
            "Play this role from the next game on",
            |context, LockedRole { role }| game::lock_role(context, Some(role.0)),
        ),
        Offer::new("game training role-unlock", "Have your role dealt again", |context, NoArguments {}| {
            game::lock_role(context, None)
        }),
        Offer::new("game training start", "Begin the next game", |context, NoArguments {}| {
            game::start_round(context)
        }),
        Offer::new(
            "account info",
            "Show the account's beans, rating and games",
            |context, NoArguments {}| account::info(context),
        ),
        Offer::new("account settlement", "Show how the last game was settled", |context, NoArguments {}| {
            account::settlement(context)
        }),
        Offer::new("competition status", "Show your rank, and the leaders", |context, NoArguments {}| {
            account::competition(context)
        }),
        Offer::new(
            "game fast-forward",
            "Once you are dead, have the embedded arena play the rest of the game at once",
            |context, NoArguments {}| game::fast_forward(context),
        ),
        Offer::new(
            "review",
            "After a game, learn the roles, the kills, the votes, who lied, and what you did wrong",
            review,
        ),
    ]
}

pub fn setup() -> Vec<Offer> {
    vec![
        // Its address shows the player's view, and an agent could be talked into saying it aloud.
        Offer::new(
            "game watch",
            "Give the address of a page that shows your game",
            |context, NoArguments {}| watch::watch(context, None, None),
        ),
        Offer::new("account register", "Make an account on the server, and use it", register),
        Offer::new("account rename", "Change the account's name", |context, Named { name }| {
            account::rename(context, &name)
        }),
        Offer::new("account switch", "Use another of this server's accounts", |context, Named { name }| {
            account::switch(context, &name)
        }),
        Offer::new("account list", "List the workspace's accounts", |context, NoArguments {}| {
            account::list(context)
        }),
        Offer::new(
            "persona list",
            "List the personas that `persona use` takes",
            |context, NoArguments {}| persona::list(context),
        ),
        Offer::new(
            "persona path",
            "Print the path of the account's persona, which you may edit",
            |context, NoArguments {}| persona::path(context),
        ),
        Offer::new("persona load", "Print the account's persona", |context, NoArguments {}| {
            persona::load(context)
        }),
        Offer::new(
            "persona use",
            "Make one of the listed personas the account's; an edited one is backed up",
            |context, Named { name }| persona::adopt(context, &name),
        ),
        Offer::new(
            "memory path",
            "Print the path of the file where the agent keeps notes between games",
            |context, NoArguments {}| persona::memory_path(context),
        ),
        Offer::new("config workspace", "Print the workspace's path", |context, NoArguments {}| {
            Ok(configure::workspace(context))
        }),
        Offer::new("behavior enable", "Allow a Behavior to run", |context, Module { id }| {
            switches::enable(context, Kind::Behavior, &id)
        }),
        Offer::new(
            "behavior disable",
            "Keep a Behavior from running, as a reflex too",
            |context, Module { id }| switches::disable(context, Kind::Behavior, &id),
        ),
        Offer::new(
            "behavior idle",
            "Set how long to wait for your next command after a short Behavior",
            |context, Idle { ms }| behavior::set_idle(context, ms),
        ),
        Offer::new("behavior fallback set", "Use this Behavior", |context, SetFallback { id, role }| {
            behavior::set_fallback(context, Fallback::Behavior(id), role.map(|name| name.0))
        }),
        Offer::new(
            "behavior fallback default",
            "Use ccl/do-tasks, which never kills",
            |context, Roles { role }| {
                behavior::set_fallback(context, Fallback::Default, role.map(|name| name.0))
            },
        ),
        Offer::new("behavior fallback none", "Stand still", |context, Roles { role }| {
            behavior::set_fallback(context, Fallback::None, role.map(|name| name.0))
        }),
        Offer::new(
            "trigger list",
            "List the Triggers, and any that cannot be used",
            |context, NoArguments {}| listing::list(context, Kind::Trigger),
        ),
        Offer::new(
            "trigger info",
            "Show which Behavior a Trigger starts, and its inputs",
            |context, Module { id }| listing::info(context, Kind::Trigger, &id),
        ),
        Offer::new(
            "trigger enable",
            "Let a Trigger start its Behavior, with the Actions that the Behavior has now",
            |context, Module { id }| switches::enable(context, Kind::Trigger, &id),
        ),
        Offer::new("trigger disable", "Turn a Trigger off", |context, Module { id }| {
            switches::disable(context, Kind::Trigger, &id)
        }),
        Offer::new(
            "trigger configure",
            "Set a Trigger's inputs",
            |context, Configure { id, input, reset }| {
                switches::configure(context, Kind::Trigger, &id, &input, reset)
            },
        ),
        Offer::new(
            "perception list",
            "List the Perceptions, and any that cannot be used",
            |context, NoArguments {}| listing::list(context, Kind::Perception),
        ),
        Offer::new(
            "perception info",
            "Show the events that a Perception emits, and its inputs",
            |context, Module { id }| listing::info(context, Kind::Perception, &id),
        ),
        Offer::new("perception enable", "Turn a Perception on", |context, Module { id }| {
            switches::enable(context, Kind::Perception, &id)
        }),
        Offer::new("perception disable", "Turn a Perception off", |context, Module { id }| {
            switches::disable(context, Kind::Perception, &id)
        }),
        Offer::new(
            "perception configure",
            "Set a Perception's inputs",
            |context, Configure { id, input, reset }| {
                switches::configure(context, Kind::Perception, &id, &input, reset)
            },
        ),
    ]
}

fn read_events(context: &Context, request: ReadEvents) -> Result<Value> {
    let read = events::read(context, &request)?;
    let reply = read.reply().to_json();
    read.acknowledge().map(|()| reply)
}

fn review(context: &Context, Review { game, full, all }: Review) -> Result<Value> {
    match (all, game, full) {
        (false, ..) => Ok(json!(review::of_game(context, game, full)?)),
        (true, None, false) => Ok(json!(review::record(context)?)),
        _ => Err(misuse("`all` cannot be used with `game` or `full`")),
    }
}

fn register(context: &Context, Register { check, name, invite_code }: Register) -> Result<Value> {
    match (check, &name, &invite_code) {
        (false, ..) => Ok(json!(account::register(context, name, invite_code)?)),
        (true, None, None) => Ok(json!(account::registration_terms(context)?)),
        _ => Err(misuse("`check` cannot be used with `name` or `invite_code`")),
    }
}
