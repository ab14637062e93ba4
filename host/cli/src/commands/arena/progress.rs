//! What a person sees and does while many games are played.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ccl_app::arena::{Completion, Progress};
use ccl_app::text::{counted, grouped};
use ccl_error::Code;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::output::{self, Printed};

/// The bar is drawn on stderr, and only if that is a terminal.
pub struct GamesBar {
    bar: ProgressBar,
    /// JSON has the warnings in it.
    prints_warnings: bool,
    is_interrupted: Arc<AtomicBool>,
}

impl GamesBar {
    pub fn new(wants_json: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left{msg}");
        let bar = ProgressBar::hidden().with_style(style.expect("the template is fixed"));
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            prints_warnings: !wants_json,
            is_interrupted: Arc::default(),
        }
    }
}

impl Progress for GamesBar {
    fn begin(&self, games: u64) {
        self.bar.set_length(games);
        self.bar.reset();
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        // The first signal lets the games under way end, and a second ends the process.
        for signal in [SIGINT, SIGTERM] {
            let stops = flag::register_conditional_default(signal, self.is_interrupted.clone());
            stops
                .and_then(|_| flag::register(signal, self.is_interrupted.clone()))
                .expect("both can be caught");
        }
    }

    fn advance(&self, games: u64) {
        self.bar.inc(games);
    }

    fn spend(&self, tokens: u64, expected_tokens: Option<u64>) {
        let expected = expected_tokens.map(|it| format!(" of about {}", grouped(it))).unwrap_or_default();
        self.bar.set_message(format!(", {}{expected} tokens", grouped(tokens)));
    }

    fn warn(&self, warning: &str) {
        if self.prints_warnings {
            // A closed stderr is no reason to lose the games.
            self.bar.suspend(|| output::print_warning(warning)).ok();
        }
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}

/// A long command's result, with what its reader must know of how it went.
pub fn conclude(printed: Printed, text: Option<String>, completion: &Completion) -> Printed {
    let agents = completion.with_agents.as_ref();
    let stopped = agents.and_then(|agents| agents.stopped.as_ref());
    let has_failed = agents.is_some_and(|agents| !agents.failed_games.is_empty())
        || stopped.is_some_and(|error| error.code != Code::BudgetSpent);
    let is_interrupted = completion.interrupted && stopped.is_none() && !has_failed;
    let printed = if is_interrupted { printed.interrupted() } else { printed.succeeding_if(!has_failed) };
    let Some(text) = text else { return printed };
    let mut text = text.trim_end().to_owned();
    text.extend(agents.map(super::agents::describe));
    if completion.remembered_games > 0 {
        let games = counted(completion.remembered_games as usize, "game");
        text += &format!("\n\nThe results of {games} were remembered. `--fresh` plays every game.");
    }
    if completion.interrupted && stopped.is_none() {
        text += "\n\nInterrupted: this is the result so far. The same command goes on from here.";
    }
    printed.or_text(text)
}
