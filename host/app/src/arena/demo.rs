//! One game of the starter modules, told as a story.

use std::collections::BTreeMap;
use std::time::Instant;

use ccl_error::Result;
use ccl_game::Language;
use ccl_lab::{GameLine, SeatFault, Summary};
use ccl_manifest::{Kind, ModuleId};
use ccl_runtime::Stats;
use serde::Serialize;

use super::story::Narrator;
use crate::modules::lineup::{AUTOPLAY, Lineup};
use crate::modules::starters;
use crate::replay;
use crate::text::ShownPath;
use crate::workspace::{Context, files, rules};

#[derive(Debug, Serialize)]
pub struct Demo {
    #[serde(flatten)]
    pub game: GameLine,
    pub story: Vec<String>,
    pub modules: BTreeMap<ModuleId, Stats>,
    pub faults: usize,
    #[serde(skip)]
    pub fault_details: Vec<SeatFault>,
    pub sim_secs: f64,
    pub wall_secs: f64,
    pub recording: ShownPath,
    pub page: ShownPath,
}

pub fn play(context: &Context, seed: u64) -> Result<Demo> {
    let (lineup, language) = (Lineup::of_starters(context), context.language()?);
    let watchers = starters().filter(|entry| entry.manifest().kind != Kind::Behavior);
    let mut listed = Vec::from_iter(watchers.map(Into::into));
    if language == Language::Chinese {
        let mut bot = lineup.find_in_catalog(AUTOPLAY)?;
        bot.inputs.insert("language".into(), "zh".into());
        listed.push(bot);
    }
    let seat = lineup.seat(listed)?;
    let rules = rules::read(None)?;
    let table = lineup.table(rules.clone(), vec![seat; rules.seats()])?;

    let began = Instant::now();
    let (played, narrator, bytes) = lineup.record(&table, seed, || Narrator::new(language))?;
    let recording = context.workspace.recordings().join(replay::file_name(&format!("demo-{seed}")));
    files::write(&recording, &bytes)?;
    let wall_secs = began.elapsed().as_secs_f64();
    let page = recording.with_extension("html");
    replay::write_page(&recording, &page)?;

    let mut summary = Summary::default();
    summary.add(played, Vec::new());
    let Summary { mut games, modules, faults, fault_details, sim_secs, .. } = summary;
    Ok(Demo {
        game: games.remove(0),
        story: narrator.lines,
        modules,
        faults,
        fault_details,
        sim_secs,
        wall_secs,
        recording: recording.into(),
        page: page.into(),
    })
}
