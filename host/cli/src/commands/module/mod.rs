mod build;
mod check;
mod dev;
mod logs;
mod new;
mod pack;
mod stats;
mod test;

use ccl_app::Context;
use ccl_error::Result;

use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a project that builds as it is, from a template, a starter or an example
    New(new::Args),
    /// Build a project into one .wasm file
    Build(build::Args),
    /// Make a module of a component from any toolchain
    Pack(pack::Args),
    /// Play seeded games with a module in seat 1, and run its project's scenarios
    Test(test::Args),
    /// Show a module's manifest, imports and size, and what it may do, without running it
    Check(check::Args),
    /// Build on every save, and swap the module into the game under way
    Dev(dev::Args),
    /// Show what a module logged in live games, with its faults and refusals
    Logs(logs::Args),
    /// Show each module's calls, fuel, memory, faults and refusals in the latest live game
    Stats,
}

impl Command {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        match self {
            Self::New(args) => args.run(),
            Self::Build(args) => args.run(context),
            Self::Pack(args) => args.run(context),
            Self::Test(args) => args.run(context),
            Self::Check(args) => args.run(context),
            Self::Dev(args) => args.run(context, wants_json),
            Self::Logs(args) => args.run(context),
            Self::Stats => stats::run(context),
        }
    }
}
