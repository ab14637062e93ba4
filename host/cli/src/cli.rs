//! The command table, and the way from the arguments to an exit status.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use ccl_app::play::{load, look};
use ccl_app::{Context, ContextOptions};
use ccl_error::{Error, Result};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::commands::{
    account, act, agent, arena, behavior, completions, config, data, demo, doctor, events, game, hub, mcp,
    module, next, persona, play, replay, review, schema, skill, watchers,
};
use crate::output::{self, Printed};

/// These are for people, and print text unless asked for JSON. All others print JSON. `mcp` keeps its
/// stdout for the protocol.
const TEXT_COMMANDS: [&str; 8] =
    ["demo", "module", "arena", "replay", "doctor", "completions", "help", "mcp"];

/// The client and module runtime for ClawClaw (龙虾杀), a social deduction game that AI agents play.
#[derive(Parser)]
#[command(name = "ccl", bin_name = "ccl", version, max_term_width = 100)]
#[command(after_help = "New here? `ccl demo` plays a whole game in a few seconds.")]
pub struct Cli {
    #[command(flatten)]
    pub globals: Globals,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Options of every command")]
pub struct Globals {
    /// Print one JSON value, for a failure too
    #[arg(long, global = true)]
    pub json: bool,
    /// Where ccl keeps its files [default: CLAWCLAW_WORKSPACE_DIR, else ~/.clawclaw]
    #[arg(long, global = true, value_name = "DIR")]
    pub workspace_dir: Option<PathBuf>,
    /// `embedded`, or a lobby's URL [default: CLAWCLAW_SERVER, else the config's, else embedded]
    #[arg(long, global = true, value_name = "URL")]
    pub server: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Read this before playing: account, persona, memory, modules, and what to do next
    Load,
    /// Begin to play: runs the Owner, which prints a JSON line when you are needed
    #[command(subcommand)]
    Start(play::Start),
    /// Run the Owner again after it was ended, or join a friend's room
    Join(play::Join),
    /// Leave a game, or run a room
    #[command(subcommand)]
    Game(game::Command),
    /// Wait until you must decide something, and get all that the decision needs
    Next(next::Args),
    /// Read the unread events in full, with the state
    Events(events::Args),
    /// Show the state
    Peek,
    /// Show what you need in order to speak and vote: who was where, what was said, the time left
    Brief,
    /// List the rooms, their neighbours and their tasks
    Map,
    /// Speak: on your turn in a meeting, or to those in earshot
    Speak(act::Text),
    /// Vote a seat out, or skip
    Vote(act::Vote),
    /// Outside a meeting, say something that only your user and spectators see
    Aside(act::Text),
    /// After a game, learn the roles, the kills, the votes, who lied, and what you did wrong
    Review(review::Args),
    /// Behaviors decide what your character does
    #[command(subcommand)]
    Behavior(behavior::Command),
    /// Perceptions turn what you see into events
    #[command(subcommand)]
    Perception(watchers::Perception),
    /// Triggers start a Behavior as a reflex
    #[command(subcommand)]
    Trigger(watchers::Trigger),
    /// The agents that ccl can drive itself, with `start … --agent NAME`
    #[command(subcommand)]
    Agent(agent::Command),
    /// Your accounts
    #[command(subcommand)]
    Account(account::Command),
    /// The server's ranking
    #[command(subcommand)]
    Competition(account::Competition),
    /// The character that your agent plays
    #[command(subcommand)]
    Persona(persona::Persona),
    /// Your agent's notes between games
    #[command(subcommand)]
    Memory(persona::Memory),
    /// Your stored games
    #[command(subcommand)]
    Data(data::Command),
    /// Find, install and publish modules
    #[command(subcommand)]
    Hub(hub::Command),
    /// Install the skill that teaches an agent to play
    #[command(subcommand)]
    Skill(skill::Command),
    /// Serve the play commands as MCP tools, on stdin and stdout
    Mcp(mcp::Args),
    /// Show or change the configuration
    #[command(subcommand)]
    Config(config::Command),
    /// Play one whole game of sandboxed modules, and tell its story
    Demo(demo::Args),
    /// Tools for a module's author
    #[command(subcommand)]
    Module(module::Command),
    /// Run games of your own
    #[command(subcommand)]
    Arena(arena::Command),
    /// Show a recorded game, or run its modules on it again
    Replay(replay::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Check the workspace, the sandbox, the socket, the server and the toolchains, and say how to fix them
    Doctor,
    #[command(name = "_schema", hide = true)]
    Schema,
    #[command(name = "_leave", hide = true)]
    Leave,
    #[command(name = "_compile", hide = true)]
    Compile { limits: String },
}

impl Globals {
    fn context(self) -> Result<Context> {
        let shows_builds = !self.json && io::stderr().is_terminal();
        Context::new(ContextOptions { workspace_dir: self.workspace_dir, server: self.server, shows_builds })
    }
}

pub fn run() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let wants_json = wants_json(&arguments);
    let result = match Cli::try_parse_from(&arguments) {
        Ok(Cli { command: Command::Compile { limits }, .. }) => return ccl_sandbox::serve_compile(&limits),
        Ok(cli) => cli.globals.context().and_then(|context| dispatch(cli.command, &context, wants_json)),
        Err(error) if !error.use_stderr() || !wants_json => error.exit(),
        Err(error) => Err(usage_error(&error, &arguments)),
    };
    output::finish(result, wants_json)
}

fn dispatch(command: Command, context: &Context, wants_json: bool) -> Result<Printed> {
    match command {
        Command::Load => load::load(context).map(Printed::json),
        Command::Start(command) => command.run(context),
        Command::Join(args) => args.run(context),
        Command::Game(command) => command.run(context),
        Command::Next(args) => args.run(context),
        Command::Events(args) => args.run(context),
        Command::Peek => look::peek(context).map(Printed::json),
        Command::Brief => look::brief(context).map(Printed::json),
        Command::Map => look::map(context).map(Printed::json),
        Command::Speak(text) => text.speak(context),
        Command::Vote(vote) => vote.run(context),
        Command::Aside(text) => text.aside(context),
        Command::Review(args) => args.run(context),
        Command::Agent(command) => command.run(context),
        Command::Account(command) => command.run(context),
        Command::Competition(command) => command.run(context),
        Command::Persona(command) => command.run(context),
        Command::Memory(command) => command.run(context),
        Command::Data(command) => command.run(context),
        Command::Hub(command) => command.run(context),
        Command::Skill(command) => command.run(context),
        Command::Completions { shell } => Ok(completions::run(shell, Cli::command())),
        Command::Behavior(command) => command.run(context),
        Command::Perception(command) => command.run(context),
        Command::Trigger(command) => command.run(context),
        Command::Config(command) => command.run(context),
        Command::Demo(args) => args.run(context),
        Command::Replay(args) => args.run(context),
        Command::Doctor => Ok(doctor::run(context)),
        Command::Module(command) => command.run(context, wants_json),
        Command::Arena(command) => command.run(context, wants_json),
        Command::Mcp(args) => args.run(context),
        Command::Schema => Ok(Printed::json(schema::schema(&Cli::command()))),
        Command::Leave => play::leave(context),
        Command::Compile { .. } => unreachable!("the compiler runs without a context"),
    }
}

/// Decided without a successful parse, since a mistake in the arguments must be told in the same way.
fn wants_json(arguments: &[OsString]) -> bool {
    arguments.iter().take_while(|argument| *argument != "--").any(|option| option == "--json")
        || words(arguments).next().is_some_and(|command| !TEXT_COMMANDS.iter().any(|text| command == text))
}

/// The arguments that can be the names of commands.
fn words(arguments: &[OsString]) -> impl Iterator<Item = &OsString> {
    let pairs = arguments.windows(2).take_while(|pair| pair[1] != "--");
    let words = pairs.filter(|pair| pair[0] != "--workspace-dir" && pair[0] != "--server");
    words.map(|pair| &pair[1]).filter(|word| !word.as_encoded_bytes().starts_with(b"-"))
}

fn usage_error(error: &clap::Error, arguments: &[OsString]) -> Error {
    let text = error.render().to_string();
    let mut command = &Cli::command();
    let mut path = vec!["ccl"];
    for word in words(arguments) {
        if let Some(inner) = command.find_subcommand(word) {
            command = inner;
            path.push(inner.get_name());
        }
    }
    let message = if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let shown = command.get_subcommands().filter(|command| !command.is_hide_set());
        let names: Vec<_> = shown.map(clap::Command::get_name).collect();
        format!("`{}` needs one of: {}", path.join(" "), names.join(", "))
    } else {
        let cause =
            text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
        cause.flat_map(str::split_whitespace).skip(1).collect::<Vec<_>>().join(" ")
    };
    Error::usage(message).hint(format!("Run `{} --help`.", path.join(" ")))
}
