//! What `load` keeps up to date. Nothing that fails here keeps an agent from its game.

use std::path::PathBuf;
use std::time::Duration;

use ccl_error::{Error, Result};
use ccl_hub::Fetcher;
use ccl_skills::{InstallStatus, InstalledSkills};
use semver::Version;
use serde::Serialize;

use super::SkillChange;
use crate::workspace::Context;

/// An agent is waiting to play.
const QUICK_FETCHER: Fetcher = Fetcher::anonymous(Duration::from_secs(3));

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum SkillNews {
    Changed {
        #[serde(flatten)]
        change: SkillChange,
        hint: &'static str,
    },
    /// One skill could not be refreshed, and stays as it was.
    Kept { path: PathBuf, status: &'static str, error: Error },
    /// None could be looked at.
    Failed { error: Error },
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum ReleaseNews {
    Newer { running: Version, latest: Version, hint: &'static str },
    Failed { error: Error },
}

/// Installs again each skill whose bundle has changed.
pub(crate) fn refresh_skills(context: &Context) -> Vec<SkillNews> {
    let may_swap = || super::refuse_during_a_game(context);
    let skills = InstalledSkills::new(&context.workspace.state(), &may_swap);
    let records = match skills.records() {
        Ok(records) => records,
        Err(error) => return vec![SkillNews::Failed { error }],
    };
    let hint = "The skill has changed. Read its SKILL.md again before you play.";
    let mut news = Vec::new();
    for record in records {
        match skills.refresh(&record, &|url, max_bytes| QUICK_FETCHER.get(url, max_bytes)) {
            Ok(Some(report)) if report.status != InstallStatus::Unchanged => {
                news.push(SkillNews::Changed { change: report.into(), hint });
            }
            Ok(_) => {}
            Err(error) => news.push(SkillNews::Kept { path: record.path, status: "kept", error }),
        }
    }
    news
}

/// None unless a release feed is configured, and there is something to say.
pub(crate) fn check_release(context: &Context) -> Option<ReleaseNews> {
    newer_release(context).unwrap_or_else(|error| Some(ReleaseNews::Failed { error }))
}

fn newer_release(context: &Context) -> Result<Option<ReleaseNews>> {
    let feed = &context.config()?.release_feed;
    if feed.is_empty() {
        return Ok(None);
    }
    let running = env!("CARGO_PKG_VERSION").parse().expect("cargo has checked the version");
    let hint = "A newer ccl exists. Tell the user; you can play with this one.";
    let latest = ccl_hub::newer_release(&QUICK_FETCHER, feed, &running)?;
    Ok(latest.map(|latest| ReleaseNews::Newer { running, latest, hint }))
}
