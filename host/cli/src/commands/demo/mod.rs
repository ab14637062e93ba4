mod story;

use std::time::Instant;

use ccl_lab::Summary;
use ccl_manifest::Kind;
use serde_json::json;

use self::story::Narrator;
use super::costs;
use crate::context::Context;
use crate::error::Result;
use crate::lineup::{Lineup, read_rules};
use crate::modules::starters;
use crate::output::Printed;
use crate::text::{clock, counted, quoted};
use crate::{files, recordings};

#[derive(clap::Args)]
pub struct Args {
    /// Another seed plays another game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let lineup = Lineup::of_starters(context);
        let watchers = starters().filter(|entry| entry.manifest().kind != Kind::Behavior);
        let kit = lineup.kit(watchers.map(|entry| (entry, Default::default())).collect())?;
        let rules = read_rules(None)?;
        let table = lineup.table(rules.clone(), vec![kit; rules.seats()])?;

        let began = Instant::now();
        let (played, narrator, recording) = lineup.record(&table, self.seed, Narrator::default)?;
        let path = recordings::folder(context).join(recordings::file_name(&format!("demo-{}", self.seed)));
        files::write(&path, &recording)?;
        let wall_secs = began.elapsed().as_secs_f64();
        let page = path.with_extension("html");
        super::watch::write_page(super::replay::open(&path)?, &page)?;
        let mut summary = Summary::default();
        summary.add(played);

        let mut json = json!(summary.games[0]);
        json["story"] = json!(narrator.lines);
        json["modules"] = json!(summary.modules);
        json["faults"] = json!(summary.faults);
        json["sim_secs"] = json!(summary.sim_secs);
        json["wall_secs"] = json!(wall_secs);
        json["recording"] = json!(path);
        json["page"] = page.to_string_lossy().into();
        let text = format!(
            "{story}\n\n\
             Every player was a set of WebAssembly modules, held to limits on fuel, time and memory.\n\
             Fuel counts instructions, and a Behavior may use {limit} million in a call. Over all seats:\n\n\
             {costs}{faults}\n\
             {game} of play took {wall_secs:.2} s, with {fault_count}. Its digest is {digest}.\n\
             For another game, run `ccl demo --seed {next}`. This one is recorded, and runs again with:\n  \
             ccl replay {recording} --verify\n\
             To watch it, open this page in a browser:\n  {page}",
            page = page.display(),
            recording = quoted(&path),
            story = narrator.lines.join("\n"),
            limit = context.config()?.limits.behavior_fuel / 1_000_000,
            costs = costs::table_of(&summary.modules),
            faults = costs::faults(&summary.fault_details),
            game = clock(summary.sim_secs),
            fault_count = counted(summary.faults, "fault"),
            digest = summary.games[0].digest,
            next = self.seed.wrapping_add(1),
        );
        Ok(Printed::json(json).or_text(text))
    }
}
