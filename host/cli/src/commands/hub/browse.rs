//! `search` and `info`, which read indexes and fetch no module.

use ccl_hub::{Loadout, Offer, Release, Store};
use ccl_manifest::{Kind, MAX_MANIFEST_BYTES, ModuleId};
use serde_json::{Value, json};

use super::shown::{self, MAX_SUMMARY_CHARS, NOTICE};
use crate::context::Context;
use crate::error::Result;

const MAX_IGNORED_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Search {
    /// Words that must all be in a module's id, kind or description [default: every module]
    words: Vec<String>,
    /// How many to show
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

impl Search {
    pub fn run(self, context: &Context) -> Result<Value> {
        let (hub, loadout) = (super::open(context)?, loadout(context)?);
        let found = hub.search(&self.words.join(" "));
        let page = found.iter().take(self.limit).map(|offer| summary(offer, &loadout, MAX_SUMMARY_CHARS));
        Ok(json!({
            "notice": NOTICE,
            "modules": page.collect::<Value>(),
            "total": found.len(),
            "ignored": Vec::from_iter(hub.ignored().iter().take(MAX_IGNORED_SHOWN)),
            "ignored_total": hub.ignored().len(),
        }))
    }
}

pub fn info(context: &Context, name: &str) -> Result<Value> {
    let hub = super::open(context)?;
    let offer = hub.find(name)?;
    let mut info = summary(offer, &loadout(context)?, MAX_MANIFEST_BYTES);
    info["notice"] = NOTICE.into();
    info["publisher_key"] = json!(offer.publisher_key()?);
    if offer.shown().is_compatible() {
        let manifest = offer.shown().manifest()?;
        let behavior = manifest.trigger.as_ref().map(|binding| &binding.behavior);
        info["may"] = shown::may(manifest.kind, &manifest.actions, behavior).into();
        info["actions"] = json!(manifest.actions);
        info["trigger"] = json!(manifest.trigger);
        info["publisher_inputs"] = spelt_out(json!(manifest.inputs));
        info["publisher_events"] = spelt_out(json!(manifest.events));
    }
    let release = |release: &Release| {
        json!({
            "version": release.heading.version,
            "api": release.heading.api,
            "compatible": release.is_compatible(),
            "sha256": release.sha256().ok(),
        })
    };
    info["releases"] = offer.releases.iter().map(release).collect();
    Ok(info)
}

/// Looking around makes no account.
pub fn loadout(context: &Context) -> Result<Loadout> {
    let account = context.existing_account()?;
    Ok(account.map(|account| Store::new(account.folder()).loadout()).transpose()?.unwrap_or_default())
}

fn summary(offer: &Offer, loadout: &Loadout, most_chars: usize) -> Value {
    let (id, release) = (offer.id(), offer.shown());
    let (heading, current) = (&release.heading, loadout.current(id));
    let kind = serde_json::from_value::<Kind>(json!(heading.kind)).ok();
    let installed_version = match id.publisher() {
        ModuleId::BUILT_IN => (current.is_some() || kind != Some(Kind::Trigger)).then_some(&heading.version),
        _ => current.map(|installed| &installed.version),
    };
    json!({
        "id": id,
        "version": heading.version,
        "kind": kind,
        "publisher": id.publisher(),
        "publisher_description": shown::publishers_words(&heading.description, most_chars),
        "source": offer.source(),
        "compatible": release.is_compatible(),
        "installed_version": installed_version,
    })
}

fn spelt_out(value: Value) -> Value {
    let words = |text: &str| shown::publishers_words(text, MAX_MANIFEST_BYTES);
    match value {
        Value::String(text) => words(&text).into(),
        Value::Array(items) => items.into_iter().map(spelt_out).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, it)| (words(&name), spelt_out(it))).collect(),
        other => other,
    }
}
