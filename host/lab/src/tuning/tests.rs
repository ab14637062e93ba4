use std::collections::BTreeSet;
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::json;

use super::*;

fn parameters() -> Vec<Parameter> {
    let schemas = [
        ("distance", json!({"type": "number", "minimum": 0, "maximum": 100, "default": 10})),
        ("style", json!({"type": "string", "enum": ["bold", "shy", "sly"], "default": "bold"})),
        ("unused", json!({"type": "integer", "minimum": 1, "maximum": 1000, "default": 5})),
    ];
    let parameter = |(name, schema): (&str, Value)| Parameter {
        name: name.into(),
        domain: Domain::of_schema(&schema).unwrap(),
        default: schema["default"].clone(),
    };
    schemas.map(parameter).into()
}

/// As in a real game, any change of inputs changes the luck. Also gives the seeds of each call.
fn tune(budget: u64, first_seed: u64, chance: impl Fn(&Fields) -> f64) -> (Tuning, Vec<Range<u64>>) {
    let (mut tuning, mut calls) = (Tuning::new(parameters(), budget, first_seed), Vec::new());
    let mut play = |inputs: &Fields, seeds: Range<u64>| {
        calls.push(seeds.clone());
        let is_won = |seed| {
            let mut luck = DefaultHasher::new();
            (seed, inputs).hash(&mut luck);
            (luck.finish() as f64 / u64::MAX as f64) < chance(inputs)
        };
        Ok::<_, Infallible>(seeds.map(is_won).collect())
    };
    let Ok(()) = tuning.run(&mut play);
    (tuning, calls)
}

fn planted(inputs: &Fields) -> f64 {
    let distance = inputs.get("distance").and_then(Value::as_f64).unwrap_or(10.0);
    0.15 + 0.4 * (1.0 - (distance - 70.0).abs() / 50.0).max(0.0)
        + 0.25 * f64::from(inputs.get("style") == Some(&json!("sly")))
}

#[test]
fn a_planted_optimum_is_found_and_so_are_the_inputs_that_make_it() {
    let tunings = Vec::from_iter((0..20).map(|run| tune(4000, run * 10_000, planted).0));
    let is_found = |it: &&Tuning| {
        it.inputs["style"] == "sly" && (it.inputs["distance"].as_f64().unwrap() - 70.0).abs() < 10.0
    };
    assert!(tunings.iter().all(|it| it.improved && it.games <= 4000));
    assert!(tunings.iter().filter(is_found).count() >= 18);
    let matters = |name| {
        tunings.iter().flat_map(|it| &it.importance).filter(|it| it.input == name && it.matters).count()
    };
    assert!(matters("distance") >= 18 && matters("style") >= 18 && matters("unused") <= 2);
}

#[test]
fn inputs_that_do_nothing_are_called_a_gain_in_at_most_one_run_in_twenty() {
    let gains = (0..200).filter(|run| tune(1000, run * 10_000, |_| 0.4).0.improved);
    assert!(gains.count() <= 10);
}

#[test]
fn the_confirmation_has_seeds_that_the_search_never_saw() {
    let (tuning, calls) = tune(1000, 7, |_| 0.4);
    let confirmation = tuning.confirmation.unwrap();
    let (search, rest) =
        calls.split_at(calls.iter().position(|seeds| seeds.start == confirmation.seed).unwrap());
    let searched = BTreeSet::from_iter(search.iter().cloned().flatten());
    assert_eq!(rest.iter().map(|seeds| seeds.end - seeds.start).sum::<u64>(), confirmation.games);
    assert!(searched.len() > 20 && rest.iter().cloned().flatten().all(|seed| !searched.contains(&seed)));
}

#[test]
fn a_schema_gives_only_values_that_it_allows() {
    let extremes = |schema| Domain::of_schema(&schema).map(|domain| json!(domain.extremes()));
    assert_eq!(
        extremes(json!({"type": "integer", "exclusiveMinimum": 0, "maximum": 3})),
        Some(json!([1, 3]))
    );
    assert_eq!(
        extremes(json!({"type": "number", "minimum": 0, "exclusiveMaximum": 1})),
        Some(json!([0.0, 0.99]))
    );
    assert_eq!(extremes(json!({"type": "boolean"})), Some(json!([false, true])));
    for fixed in [json!({"type": "number", "minimum": 0}), json!({"enum": [1]}), json!({"type": "string"})] {
        assert_eq!(extremes(fixed), None);
    }
}
