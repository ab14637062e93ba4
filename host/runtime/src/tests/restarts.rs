//! Swapping a module, and carrying on in another process.

use super::*;

pub fn restarted(old: &Rig, modules: &[&Fake]) -> Rig {
    let mut rig = Rig::before_the_game(modules);
    let saved = serde_json::to_string(&old.runtime.checkpoint().with_stores(old.runtime.stores())).unwrap();
    rig.told = rig.runtime.restore(serde_json::from_str(&saved).unwrap(), vec![event("speech")]);
    rig.frame = old.frame.clone();
    rig
}

#[test]
fn a_new_build_takes_over_the_run_and_the_store_even_from_one_that_sleeps() {
    let old = Fake::walker("long", 100.0);
    let mut rig = Rig::running(&[&old]);
    rig.ask(&old, |api| api.store_set("plan", Some("east")));
    rig.answer(&old, sleeps(None, &[]));
    let new = Fake::behavior("long", "inputs.properties.pace.default = 2");
    rig.runtime.install(new.loaded());
    assert!(rig.ask(&new, |api| api.store_get("plan") == Some("east")));
    assert_eq!(new.mind().starts, [(r#"{"pace":2}"#.into(), "long".into())]);
    assert_eq!((old.calls(), rig.endings().len()), (3, 0));
}

#[test]
fn a_run_ends_if_its_inputs_do_not_fit_the_new_build() {
    let mut rig = Rig::running(&[&Fake::walker("long", 100.0)]);
    let new = Fake::behavior("long", "inputs.required = ['seat']");
    rig.runtime.install(new.loaded());
    assert_eq!(sent(&rig.tick()), ["stop"]);
    assert_eq!((rig.endings(), new.starts()), (vec!["long cancelled invalid_inputs".into()], 0));
}

#[test]
fn installing_the_same_build_restarts_it_only_if_its_terms_changed() {
    let (watcher, mut rig) = (Fake::perception("watcher"), Rig::new(&[]));
    let loaded = watcher.loaded();
    let configured = Loaded { inputs: [("near".into(), 1.into())].into_iter().collect(), ..loaded.clone() };
    for (loaded, starts) in [(&loaded, 1), (&loaded, 1), (&configured, 2)] {
        rig.runtime.install(loaded.clone());
        rig.tick();
        assert_eq!(watcher.starts(), starts);
    }
    assert_eq!(watcher.mind().starts[1].0, r#"{"near":1}"#);
}

#[test]
fn a_new_build_ends_a_quarantine_and_enabling_the_old_one_again_does_not() {
    let (broken, mut rig) = (Fake::perception("watcher"), Rig::new(&[]));
    broken.mind().start_fault = Some(trap());
    let loaded = broken.loaded();
    for _ in 0..2 {
        rig.runtime.install(loaded.clone());
        rig.pass_ms(1000);
        rig.runtime.remove(&broken.id());
    }
    let mended = Fake::perception("watcher");
    rig.runtime.install(mended.loaded());
    rig.tick();
    assert_eq!((broken.starts(), mended.calls()), (3, 1));
}

#[test]
fn after_a_restart_long_and_short_start_afresh_and_a_reflex_does_not() {
    let (long, short) = (Fake::walker("long", 100.0), Fake::walker("short", 200.0));
    let trigger = Fake::trigger("trigger", &long, "");
    let modules = [&long, &short, &trigger];
    let mut old = Rig::running(&modules);
    old.start_with(&short, Short, |start| start.timeout_ms = Some(1000));
    old.answer(&trigger, fires("{}"));

    let mut rig = restarted(&old, &modules);
    assert_eq!(sent(&rig.tick()), ["move 200"]);
    assert!(short.last().events.is_empty());
    assert!(rig.ask(&short, |api| api.recent_events().any(|entry| entry.event.kind.as_str() == "speech")));
    rig.pass_ms(1200);
    assert_eq!(rig.endings(), ["reflex cancelled owner_restarted", "short timed_out timeout"]);
    assert_eq!((rig.in_control(), rig.told_of("game_started").len()), (Some(Long), 0));
    assert_eq!(rig.start(&long, Long).answer, Some(Ok(4)));
}

#[test]
fn a_behavior_that_is_gone_after_a_restart_is_reported() {
    let rig = restarted(&Rig::running(&[&Fake::walker("long", 100.0)]), &[]);
    assert_eq!(rig.told_of("behavior_ended")[0]["behavior"], "local/long");
    assert!(rig.runtime.stack().layers.is_empty());
}

#[test]
fn knowledge_symbols_stores_quarantines_and_cooldowns_survive_a_restart() {
    let (long, broken) = (Fake::behavior("long", ""), Fake::perception("broken"));
    let trigger = Fake::trigger("trigger", &long, "timeout_ms = 100\ncooldown_ms = 9000");
    broken.mind().start_fault = Some(trap());
    let modules = [&long, &broken, &trigger];
    let mut old = Rig::running(&modules);
    old.answer(&trigger, fires("{}"));
    old.send(event("crab_teammates").with("teammates_seats", vec![3]));
    old.send(event("kill").with("victim_seat", 5));
    old.ask(&long, |api| api.store_set("symbol", Some(&api.symbol("kill").to_string())));

    let mut rig = restarted(&old, &modules);
    trigger.will(fires("{}"));
    rig.ask(&long, |api| {
        assert_eq!(api.name(api.store_get("symbol").unwrap().parse().unwrap()), Some("kill"));
        assert_eq!((api.teammates(), api.is_known_dead(5)), (&[3][..], true));
    });
    assert_eq!((rig.in_control(), broken.starts()), (Some(Long), 3));
}
