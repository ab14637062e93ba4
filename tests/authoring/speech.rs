//! Real modules in both languages that read speech.

use std::fs;

use serde_json::{Value, json};

use crate::support::{author, new_project, text};

const TYPESCRIPT: &str = "import { ClawclawBehavior, type BehaviorReadApi } from 'ccl-sdk/behavior-plugin';
export default class extends ClawclawBehavior {
  decide(_: unknown, api: BehaviorReadApi) {
    const [seen, vote] = api.readClaims('I saw 2 kill 5. 投3号', 4);
    console.log(seen.kind, seen.about, seen.other, seen.witnessed, vote.kind, vote.about, vote.other, vote.quote);
    return { status: 'completed' as const };
  }
}";

const RUST: &str = r#"use ccl_sdk::{Behavior, Decision, Frame, read::read_claims};
struct Listener;
impl Behavior for Listener {
    type Inputs = ccl_sdk::NoInputs;
    fn start(_: Self::Inputs) -> Self { Self }
    fn decide(&mut self, _: &Frame) -> Decision {
        let claims = read_claims("I saw 2 kill 5. 投3号", 4);
        let [seen, vote] = [&claims[0], &claims[1]].map(|claim| {
            let other = claim.other.map_or("null".into(), |seat| seat.to_string());
            format!("{} {} {other}", claim.kind.id(), claim.about)
        });
        ccl_sdk::info!("{seen} {} {vote} {}", claims[0].witnessed, claims[1].quote);
        Decision::completed()
    }
}
ccl_sdk::export!(behavior: Listener);"#;

const ENGINE: &str = "clawclaw:javascript@1.0.0";
const MANIFEST: &str =
    "id = 'local/ears'\nversion = '1.0.0'\nkind = 'behavior'\napi = 3\ndescription = 'Listens.'";

#[test]
fn both_sdks_read_claims_and_the_manifest_says_that_they_do() {
    for (language, code) in [("ts", TYPESCRIPT), ("rust", RUST)] {
        let home = author();
        fs::write(new_project(&home, "ears", "behavior", language), code).unwrap();
        home.write("ears/ccl-module.toml", MANIFEST);
        home.json(&["module", "build", "ears", "--json"]);
        let tested = home.json(&["module", "test", "ears/ears.wasm", "--games", "1", "--json"]);
        let line = text(&tested["log"][0]);
        assert!(line.contains("killed 2 5 true votes_for 3 null") && line.contains("投3号"), "{line}");
        let checked = home.json(&["module", "check", "ears/ears.wasm", "--json"]);
        let engine = (language == "ts").then_some(ENGINE);
        let required = Vec::from_iter(engine.into_iter().chain(["clawclaw:speech@1.0.0"]));
        assert_eq!(checked["manifest"]["requires"], json!(required));
    }
}

#[test]
fn a_module_that_reads_no_speech_does_not_import_the_reader() {
    for (language, required) in [("ts", json!([ENGINE])), ("rust", Value::Null)] {
        let home = author();
        new_project(&home, "deaf", "behavior", language);
        home.json(&["module", "build", "deaf", "--json"]);
        let checked = home.json(&["module", "check", "deaf/deaf.wasm", "--json"]);
        assert_eq!(checked["manifest"]["requires"], required);
        let shown = checked.to_string();
        assert!(shown.contains("clawclaw:game/read") && !shown.contains("clawclaw:speech"), "{shown}");
    }
}
