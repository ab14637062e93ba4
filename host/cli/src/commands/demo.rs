use ccl_app::Context;
use ccl_app::arena::demo;
use ccl_app::text::{clock, counted, quoted};
use ccl_error::Result;

use crate::costs;
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// Another seed plays another game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let demo = demo::play(context, self.seed)?;
        let text = format!(
            "{story}\n\n\
             Every player was a set of WebAssembly modules, held to limits on fuel, time and memory.\n\
             Fuel counts instructions, and a Behavior may use {limit} million in a call. Over all seats:\n\n\
             {costs}{faults}\n\
             {game} of play took {wall_secs:.2} s, with {fault_count}. Its digest is {digest}.\n\
             For another game, run `ccl demo --seed {next}`. This one is recorded, and runs again with:\n  \
             ccl replay {recording} --verify\n\
             To watch it, open this page in a browser:\n  {page}",
            page = demo.page,
            wall_secs = demo.wall_secs,
            recording = quoted(&demo.recording),
            story = demo.story.join("\n"),
            limit = context.config()?.limits.behavior_fuel / 1_000_000,
            costs = costs::table_of(&demo.modules),
            faults = costs::faults(&demo.fault_details),
            game = clock(demo.sim_secs),
            fault_count = counted(demo.faults, "fault"),
            digest = demo.game.digest,
            next = self.seed.wrapping_add(1),
        );
        Ok(Printed::json(demo).or_text(text))
    }
}
