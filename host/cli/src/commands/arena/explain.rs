use ccl_app::Context;
use ccl_app::arena::compare::Side;
use ccl_app::arena::explain::{self, Explain, ExplainResult, OpenedGame};
use ccl_app::text::{counted, grouped, plain, quoted, table};
use ccl_error::Result;
use ccl_game::Role;
use ccl_lab::{Cause, Loss, Measures, RoleExplanation};
use clap::value_parser;

use super::progress::{GamesBar, conclude};
use super::table::PairArgs;
use crate::args::InputArgs;
use crate::output::Printed;

/// JSON has them all.
const MAX_LOSSES_SHOWN: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The seat's modules, by id, file, project folder or `agent:NAME`, with commas
    modules: String,
    /// How many games to play; the bot plays as many again
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u64).range(1..=500_000))]
    games: u64,
    /// Show the game of this seed: a page at the moment of the loss, and what led to it
    #[arg(long, value_name = "SEED", conflicts_with_all = ["games", "seed"])]
    open: Option<u64>,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    pairs: PairArgs,
}

impl Args {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        let side = Side { modules: self.modules, inputs: self.inputs.into() };
        let request = Explain { side, games: self.games, pairs: self.pairs.into() };
        if let Some(seed) = self.open {
            let game = explain::open(context, &request, seed)?;
            return Ok(Printed::json(&game).or_text(describe_game(&game)));
        }
        let result = explain::explain(context, &request, &GamesBar::new(wants_json))?;
        Ok(conclude(Printed::json(&result), Some(describe(&result)), &result.completion))
    }
}

fn describe(result: &ExplainResult) -> String {
    let mut text = format!(
        "{} won {} of {}. In its place, the bot won {}.\n",
        plain(&result.name),
        grouped(result.wins),
        counted(result.games as usize, "game"),
        grouped(result.bot_wins),
    );
    if let Some(gap) = &result.largest_gap {
        let Loss { games, bot_games, examples, .. } = &gap.loss;
        let (role, cause) = (gap.role.english_name(), cause_in_words(&gap.loss));
        text +=
            &format!("The largest gap is as {role}: {cause}, in {games} against the bot's {bot_games}.\n");
        text.extend(examples.first().map(|example| format!("To see one: {}\n", plain(&example.command))));
    }
    let rows = result
        .roles
        .iter()
        .flat_map(|(role, it)| [measures(role.english_name(), &it.own), measures("  the bot", &it.bot)]);
    let headings =
        ["role", ">games", ">won", ">votes right", ">alive", ">tasks", ">repairs", ">kills", ">kills seen"];
    text += &format!("\n{}", table(headings, rows));
    let losses = result.roles.iter().flat_map(|(role, explanation)| loss_rows(*role, explanation));
    text += &format!("\n{}", table(["role", "lost by", ">games", ">the bot", "seeds"], losses));
    text + "\nTimes and counts are for one game. Add `--open SEED` to this command to see a game."
}

fn measures(title: &str, it: &Measures) -> [String; 9] {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let [tasks, repairs, kills, kills_seen] =
        [it.tasks, it.repairs, it.kills, it.kills_seen].map(|mean| format!("{mean:.2}"));
    let (accuracy, alive) = (it.vote_accuracy.map_or("-".into(), percent), format!("{:.0} s", it.secs_alive));
    [
        title.into(),
        grouped(it.games),
        percent(it.win_rate),
        accuracy,
        alive,
        tasks,
        repairs,
        kills,
        kills_seen,
    ]
}

fn loss_rows(role: Role, explanation: &RoleExplanation) -> impl Iterator<Item = [String; 5]> {
    explanation.losses.iter().take(MAX_LOSSES_SHOWN).enumerate().map(move |(index, loss)| {
        let role = if index == 0 { role.english_name() } else { "" };
        let seeds = Vec::from_iter(loss.seeds.iter().map(u64::to_string)).join(", ");
        [role.into(), cause_in_words(loss), grouped(loss.games), grouped(loss.bot_games), seeds]
    })
}

fn cause_in_words(loss: &Loss) -> String {
    match loss.cause {
        Cause::Killed => {
            let killer = loss.by.map_or("someone", Role::english_name);
            return format!("killed by {killer} ({} alone)", loss.alone.unwrap_or_default());
        }
        Cause::Fault => "a fault",
        Cause::Exiled => "exiled",
        Cause::Backfired => "killed a lobster, and died of it",
        Cause::Emergency => "an emergency ran out",
        Cause::VotedForFish => "voted the fish out",
        Cause::FishExiled => "others voted the fish out",
        Cause::Outvoted => "outvoted on a killer",
        Cause::Outnumbered => "the crabs outnumbered the lobsters",
        Cause::TasksCompleted => "the lobsters finished their tasks",
        Cause::CrabsEliminated => "no crab was left",
        Cause::OctopusSurvived => "the octopus survived",
        Cause::TimeLimit => "time ran out",
    }
    .into()
}

fn describe_game(game: &OpenedGame) -> String {
    let OpenedGame { seed, seat, url, .. } = game;
    let lessons = String::from_iter(game.lessons.iter().map(|lesson| format!("  {lesson}\n")));
    let recording = quoted(&game.recording);
    format!(
        "Seed {seed}, seat {seat}:\n{lessons}\nTo watch it, open {url}\n\
         For each claim and ballot: ccl review {recording} --full\n\
         For what its modules did: ccl replay {recording} --timeline"
    )
}
