use ccl_app::Context;
use ccl_app::arena::demo;
use ccl_app::text::{clock, counted, grouped, quoted};
use ccl_error::Result;
use ccl_game::format_in;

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
        let language = context.language()?;
        let (story, recording) = (demo.story.join("\n"), quoted(&demo.recording));
        let (page, digest, next) = (&demo.page, &demo.game.digest, self.seed.wrapping_add(1));
        let (game, wall_secs) = (clock(demo.sim_secs), demo.wall_secs);
        let costs = costs::table_in(language, &demo.modules) + &costs::faults(&demo.fault_details);
        let faults = language.pick(counted(demo.faults, "fault"), format!("{} 次故障", demo.faults));
        let fuel = context.config()?.limits.behavior_fuel;
        let limit = language.pick((fuel / 1_000_000).to_string(), grouped(fuel));
        let text = format_in!(
            language,
            "{story}\n\n\
             Every player was a set of WebAssembly modules, held to limits on fuel, time and memory.\n\
             Fuel counts instructions, and a Behavior may use {limit} million in a call. Over all seats:\n\n\
             {costs}\n\
             {game} of play took {wall_secs:.2} s, with {faults}. Its digest is {digest}.\n\
             For another game, run `ccl demo --seed {next}`. This one is recorded, and runs again with:\n  \
             ccl replay {recording} --verify\n\
             To watch it, open this page in a browser:\n  {page}",
            "{story}\n\n\
             每个玩家都是一组 WebAssembly 模块，燃料、时间和内存都有上限。\n\
             燃料按指令计数，Behavior 每次调用最多可用 {limit}。所有座位合计：\n\n\
             {costs}\n\
             对局时长 {game}，实际用时 {wall_secs:.2} 秒，{faults}。摘要是 {digest}。\n\
             想看另一局，运行 `ccl demo --seed {next}`。本局已录像，用这条命令可以重跑：\n  \
             ccl replay {recording} --verify\n\
             想看回放，在浏览器里打开这个页面：\n  {page}",
        );
        Ok(Printed::json(demo).or_text(text))
    }
}
