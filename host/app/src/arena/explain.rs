//! Where a module loses its games, beside the stock bot on the same seeds.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use ccl_error::{Error, Result};
use ccl_game::{Role, Seat};
use ccl_lab::{Cause, Explanation, Loss, Pairing, RoleExplanation};
use serde::Serialize;

use super::agents::record_one;
use super::compare::{PairOptions, Side};
use super::games::Games;
use super::{Completion, Progress, seeds};
use crate::modules::lineup::Lineup;
use crate::replay;
use crate::text::{ShownPath, command_line};
use crate::workspace::{Context, files};

/// A page opens this long before the cause, so that one sees it come.
const LEAD_IN_MS: u32 = 5_000;

pub struct Explain {
    pub side: Side,
    /// The bot plays as many again.
    pub games: u64,
    pub pairs: PairOptions,
}

#[derive(Serialize)]
pub struct ExplainResult {
    /// As it was typed.
    pub name: String,
    pub seed: u64,
    pub games: u64,
    pub wins: u64,
    pub bot_wins: u64,
    /// The cause that it has most often beyond the bot, if it has any.
    pub largest_gap: Option<Gap>,
    pub roles: BTreeMap<Role, RoleExplanation>,
    #[serde(flatten)]
    pub completion: Completion,
}

#[derive(Serialize)]
pub struct Gap {
    pub role: Role,
    #[serde(flatten)]
    pub loss: Loss,
}

/// One of the games, made ready to look at.
#[derive(Serialize)]
pub struct OpenedGame {
    pub seed: u64,
    pub seat: Seat,
    pub role: Role,
    /// None if the game was won.
    pub cause: Option<Cause>,
    pub tick: u32,
    /// The page, at the seat's view just before the cause.
    pub url: String,
    pub recording: ShownPath,
    pub lessons: Vec<String>,
}

pub fn explain(context: &Context, request: &Explain, progress: &dyn Progress) -> Result<ExplainResult> {
    let seeds = seeds(request.pairs.first_seed, request.games)?;
    let lineup = Lineup::with_agents(context)?;
    let pairing = request.pairing(&lineup)?;
    let games = Games::begin(context, &lineup, request.pairs.play, progress, 2 * request.games)?;
    let play_pair = |seed| {
        let [bot, own] = pairing.tables(seed)?;
        Ok((pairing.seat(seed), games.play(&own, seed, None)?.0, games.play(&bot, seed, None)?.0))
    };
    let mut explanation = Explanation::default();
    games.each(seeds, play_pair, |(seat, own, bot)| {
        games.count(&own);
        explanation.add(seat, &own, &bot);
        Ok(ControlFlow::Continue(()))
    })?;

    let mut roles = explanation.by_role();
    let losses = roles.values_mut().flat_map(|role| &mut role.losses);
    for example in losses.flat_map(|loss| &mut loss.examples) {
        example.command = request.command_to_open(example.seed);
    }
    let gaps = roles
        .iter()
        .flat_map(|(&role, it)| it.losses.iter().map(move |loss| Gap { role, loss: loss.clone() }));
    let excess = |gap: &Gap| gap.loss.games.saturating_sub(gap.loss.bot_games);
    Ok(ExplainResult {
        name: request.side.modules.clone(),
        seed: request.pairs.first_seed,
        games: roles.values().map(|role| role.own.games).sum(),
        wins: roles.values().map(|role| role.own.wins).sum(),
        bot_wins: roles.values().map(|role| role.bot.wins).sum(),
        largest_gap: gaps.filter(|gap| excess(gap) > 0).max_by_key(excess),
        roles,
        completion: games.end()?,
    })
}

/// Plays one seed again, and writes its recording and its page into the workspace.
pub fn open(context: &Context, request: &Explain, seed: u64) -> Result<OpenedGame> {
    let lineup = Lineup::with_agents(context)?;
    let pairing = request.pairing(&lineup)?;
    let ([_, table], seat) = (pairing.tables(seed)?, pairing.seat(seed));
    let (game, bytes) = record_one(context, &lineup, &table, seed, request.pairs.play.budget_tokens)?;
    let recording = context.workspace.recordings().join(replay::file_name(&format!("explain-{seed}")));
    files::write(&recording, &bytes)?;
    let page = recording.with_extension("html");
    replay::write_page(&recording, &page)?;

    let (cause, tick) = Cause::of(&game, seat).unzip();
    let tick = tick.unwrap_or(game.played.outcome.tick);
    let first_tick = tick.saturating_sub(LEAD_IN_MS / table.rules.ranges().tick_ms);
    let url =
        url::Url::from_file_path(&page).map_err(|()| Error::usage("the workspace's path has no URL"))?;
    Ok(OpenedGame {
        seed,
        seat,
        role: game.role(seat),
        cause,
        tick,
        url: format!("{url}#tick={first_tick}&view={seat}"),
        lessons: replay::review::of_recording(context, &recording, Some(seat), true)?.review.lessons,
        recording: recording.into(),
    })
}

impl Explain {
    /// The bot is A.
    fn pairing(&self, lineup: &Lineup) -> Result<Pairing> {
        let own = lineup.seat_with_inputs(&self.side.modules, &self.side.inputs, "--set")?;
        self.pairs.pairing(lineup, [lineup.seat(Vec::new())?, own])
    }

    /// It has every option that decides the game.
    fn command_to_open(&self, seed: u64) -> String {
        let (inputs, table) = (&self.side.inputs, &self.pairs.table);
        let path = |path: &std::path::PathBuf| path.display().to_string();
        let options = [
            ("--input", Vec::from_iter(inputs.json.clone())),
            ("--input-file", inputs.file.iter().map(path).collect()),
            ("--set", inputs.pairs.clone()),
            ("--role", self.pairs.role.iter().map(|role| role.id().to_owned()).collect()),
            ("--opponents", table.opponents.clone()),
            ("--rules", table.rules.iter().map(path).collect()),
            ("--map", Vec::from_iter(table.random_map.then(|| "random".into()))),
            ("--open", vec![seed.to_string()]),
        ];
        let mut words = vec!["ccl", "arena", "explain", &self.side.modules];
        words.extend(self.pairs.team.then_some("--team"));
        words.extend(
            options.iter().flat_map(|(flag, values)| values.iter().flat_map(move |value| [*flag, value])),
        );
        command_line(words)
    }
}
