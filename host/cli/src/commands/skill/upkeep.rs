//! What `load` keeps up to date. Nothing that fails here keeps an agent from its game.

use std::time::Duration;

use ccl_hub::Fetcher;
use ccl_hub::skill::{Outcome, Shelf};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::Result;

/// An agent is waiting to play.
const HASTY: Fetcher = Fetcher { time_limit: Duration::from_secs(3) };

/// Adds `skills` and `release` to what `load` prints, where there is something to say.
pub fn add_to(loaded: &mut Value, context: &Context) {
    let skills = refresh_skills(context).unwrap_or_else(|error| vec![json!({"error": error})]);
    if !skills.is_empty() {
        loaded["skills"] = skills.into();
    }
    if let Some(release) = release_notice(context).unwrap_or_else(|error| Some(json!({"error": error}))) {
        loaded["release"] = release;
    }
}

fn refresh_skills(context: &Context) -> Result<Vec<Value>> {
    let may_swap = || super::refuse_during_a_game(context);
    let shelf = Shelf::new(&context.workspace.state(), &may_swap);
    let refresh = |record| match shelf.refresh(&record, &HASTY) {
        Ok(report) => report.filter(|report| report.outcome != Outcome::Unchanged).map(|report| {
            let mut shown = super::shown(&report);
            shown["hint"] = "The skill has changed. Read its SKILL.md again before you play.".into();
            shown
        }),
        Err(error) => Some(json!({"path": record.path, "status": "kept", "error": error})),
    };
    Ok(shelf.records()?.into_iter().filter_map(refresh).collect())
}

fn release_notice(context: &Context) -> Result<Option<Value>> {
    let feed = &context.config()?.release_feed;
    if feed.is_empty() {
        return Ok(None);
    }
    let running = env!("CARGO_PKG_VERSION").parse().expect("cargo has checked the version");
    let hint = "A newer ccl exists. Tell the user; you can play with this one.";
    let latest = ccl_hub::newer_release(&HASTY, feed, &running)?;
    Ok(latest.map(|latest| json!({"running": running, "latest": latest, "hint": hint})))
}
