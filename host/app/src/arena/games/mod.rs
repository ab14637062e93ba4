//! Playing many games: on threads, in order, with progress, and never the same one twice.

mod with_agents;

use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ccl_error::{AtPath, Error, Result};
use ccl_lab::{FinishedGame, Table, play_many};
use ccl_manifest::sha256_hex;
use ccl_sandbox::{Limits, THREAD_STACK_BYTES};
use ccl_store::ResultStore;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::with_agents::AgentGames;
pub use self::with_agents::{AgentCompletion, FailedGame};
use super::Progress;
use super::agents::{RunAgents, Unplayed};
use crate::modules::lineup::Lineup;
use crate::text::{counted, quoted};
use crate::workspace::{Context, files};

/// At about 1.5 KB each.
const MAX_REMEMBERED_GAMES: u32 = 100_000;
/// More would keep the threads busier, and play more games after a verdict.
const SEEDS_PER_THREAD_IN_A_ROUND: u64 = 16;

/// A longer run with agents and no budget gets a warning.
const MAX_GAMES_WITHOUT_BUDGET: u64 = 100;

/// They change how fast or how far a result comes, and never a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlayOptions {
    /// With none, one for each core.
    pub jobs: Option<u64>,
    /// Neither reads remembered results nor adds to them.
    pub fresh: bool,
    /// For the new requests of all agents together.
    pub budget_tokens: Option<u64>,
}

/// How a long command went. Each has these fields in its result.
#[derive(Debug, Serialize)]
pub struct Completion {
    pub interrupted: bool,
    /// How many games were not played again.
    #[serde(skip)]
    pub remembered_games: u64,
    pub warnings: Vec<String>,
    /// None unless an agent has a seat.
    #[serde(flatten)]
    pub with_agents: Option<AgentCompletion>,
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    game: FinishedGame,
    /// That of its recording, if one was made.
    recording_sha256: Option<String>,
}

pub(super) struct Games<'run> {
    lineup: &'run Lineup<'run>,
    progress: &'run dyn Progress,
    limits: Limits,
    agents: Option<AgentGames<'run>>,
    has_results: AtomicBool,
    jobs: u64,
    store: Option<ResultStore>,
    store_file: PathBuf,
    /// A digest of this build of ccl and of the limits, which decide a game as its table does.
    host: String,
    remembered_games: AtomicU64,
    has_store_failed: AtomicBool,
    is_cut_short: AtomicBool,
    warnings: Mutex<Vec<String>>,
}

impl<'run> Games<'run> {
    /// Call it once the seats are assembled, so that their warnings are told before the first game.
    pub fn begin(
        context: &'run Context,
        lineup: &'run Lineup<'run>,
        options: PlayOptions,
        progress: &'run dyn Progress,
        max_games: u64,
    ) -> Result<Self> {
        let limits = *context.sandbox()?.limits();
        let agents = RunAgents::open(context, lineup, options.budget_tokens)?;
        let mut games = Self {
            lineup,
            progress,
            limits,
            agents: agents.map(|agents| AgentGames::new(agents, progress, options.budget_tokens, max_games)),
            has_results: AtomicBool::default(),
            jobs: options.jobs.unwrap_or(super::cores() as u64),
            store: None,
            store_file: context.workspace.state().join("results.db"),
            host: String::new(),
            remembered_games: AtomicU64::default(),
            has_store_failed: AtomicBool::default(),
            is_cut_short: AtomicBool::default(),
            warnings: Mutex::default(),
        };
        lineup.warnings().into_iter().for_each(|warning| games.warn(warning));
        match (&games.agents, options.budget_tokens) {
            (None, Some(_)) => {
                games.warn("`--budget-tokens` does nothing, since no list names an agent.".into())
            }
            (Some(_), None) if max_games > MAX_GAMES_WITHOUT_BUDGET => {
                let most = counted(max_games as usize, "game");
                games.warn(format!(
                    "It may play {most}, and no `--budget-tokens` limits what the agents spend."
                ));
            }
            _ => {}
        }
        if !options.fresh
            && let Err(error) = games.open_store(context)
        {
            games.give_up_store(&error);
        }
        progress.begin(max_games);
        Ok(games)
    }

    fn open_store(&mut self, context: &Context) -> Result<()> {
        // Two builds of one version may play differently.
        let program = std::env::current_exe().and_then(fs::metadata).at(Path::new("ccl"))?;
        let build = (crate::VERSION, program.len(), program.modified().ok());
        self.host = sha256_hex(json!([build, self.limits]).to_string().as_bytes());
        files::create_private_folder(&context.workspace.state())?;
        self.store = Some(ResultStore::open(&self.store_file, MAX_REMEMBERED_GAMES)?);
        Ok(())
    }

    /// Gives what `play` makes of each seed to `collect`, in the seeds' order, until that breaks off or
    /// the run is interrupted. A seed in which an agent's endpoint fails is left out.
    pub fn each<T: Send>(
        &self,
        seeds: Range<u64>,
        play: impl Fn(u64) -> Result<T, Unplayed> + Sync,
        mut collect: impl FnMut(T) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let jobs = self.jobs.min(seeds.end - seeds.start).max(1);
        if let Some(agents) = &self.agents {
            let collect = |result| {
                self.has_results.store(true, Ordering::Relaxed);
                collect(result)
            };
            if !agents.each(seeds, jobs as usize, play, collect)? {
                self.cut_short();
            }
            return Ok(());
        }
        let round = jobs * SEEDS_PER_THREAD_IN_A_ROUND;
        let play = |seed| match (!self.progress.is_interrupted()).then(|| play(seed)) {
            Some(Ok(result)) => Ok(Some(result)),
            Some(Err(Unplayed::Error(error) | Unplayed::Failed(error))) => Err(error),
            Some(Err(Unplayed::Stopped)) | None => Ok(None),
        };
        for first in seeds.clone().step_by(round as usize) {
            let (mut results, end) = (Vec::new(), first.saturating_add(round).min(seeds.end));
            play_many(first..end, jobs as usize, THREAD_STACK_BYTES, play, |result| results.push(result))?;
            for result in results {
                let Some(result) = result else {
                    self.cut_short();
                    return Ok(());
                };
                if collect(result)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// With the `file` that its recording is for, it also gives the recording, unless the file has it already.
    pub fn play(
        &self,
        table: &Table,
        seed: u64,
        file: Option<&Path>,
    ) -> Result<(FinishedGame, Option<Vec<u8>>), Unplayed> {
        if file.is_some() {
            self.lineup.keep_modules()?;
        }
        let limits = file.map(|_| &self.limits);
        // Such a game is played again from its replies, so its result is not remembered.
        if let Some(agents) = self.agents.as_ref().filter(|_| table.has_agents()) {
            return agents.play(table, seed, limits).inspect(|_| self.advance());
        }
        let key = self.store.as_ref().map(|_| sha256_hex((table.identity(seed) + &self.host).as_bytes()));
        let is_enough = |known: &Remembered| {
            file.is_none_or(|file| {
                fs::read(file).is_ok_and(|it| Some(sha256_hex(&it)) == known.recording_sha256)
            })
        };
        let known = key.as_ref().and_then(|key| self.with_store(|store| store.get(key))).flatten();
        if let Some(Remembered { game, .. }) = known.filter(is_enough) {
            self.remembered_games.fetch_add(1, Ordering::Relaxed);
            self.advance();
            return Ok((game, None));
        }
        let (game, recording) = table.finish_with(seed, &(), limits)?;
        let known = Remembered { game, recording_sha256: recording.as_deref().map(sha256_hex) };
        if let Some(key) = key.filter(|_| !known.game.ran_late) {
            self.with_store(|store| store.put(&key, &known));
        }
        self.advance();
        Ok((known.game, recording))
    }

    fn advance(&self) {
        self.progress.advance(1);
        self.agents.iter().for_each(AgentGames::advance);
    }

    /// Adds a game that is part of the result to the report on its agents.
    pub fn count(&self, game: &FinishedGame) {
        self.agents.iter().for_each(|agents| agents.count(game));
    }

    pub fn cut_short(&self) {
        self.is_cut_short.store(true, Ordering::Relaxed);
    }

    pub fn warn(&self, warning: String) {
        self.progress.warn(&warning);
        self.warnings.lock().expect("nothing panics with it").push(warning);
    }

    /// Whether an interruption has kept a game from being played.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.load(Ordering::Relaxed)
    }

    pub fn end(mut self) -> Result<Completion> {
        let agents = self.agents.take();
        agents.iter().flat_map(|it| it.agents.notices()).for_each(|notice| self.warn(notice));
        Ok(Completion {
            with_agents: agents.map(|it| it.end(self.has_results.load(Ordering::Relaxed))).transpose()?,
            interrupted: self.is_cut_short(),
            remembered_games: self.remembered_games.into_inner(),
            warnings: self.warnings.into_inner().expect("nothing panics with it"),
        })
    }

    /// The games can be played without it, so its failure is only a warning.
    fn with_store<T>(&self, work: impl FnOnce(&ResultStore) -> ccl_store::Result<T>) -> Option<T> {
        let store = self.store.as_ref().filter(|_| !self.has_store_failed.load(Ordering::Relaxed))?;
        work(store).map_err(|error| self.give_up_store(&error.into())).ok()
    }

    fn give_up_store(&self, error: &Error) {
        if !self.has_store_failed.swap(true, Ordering::Relaxed) {
            let file = quoted(&self.store_file);
            self.warn(format!(
                "Results are not being remembered: {}. It is safe to delete {file}.",
                error.message
            ));
        }
    }
}
