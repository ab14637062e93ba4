use super::*;

#[test]
fn a_fault_is_reported_once_and_frees_the_layer() {
    let (long, short) = (Fake::walker("long", 100.0), Fake::walker("short", 200.0));
    let mut rig = Rig::running(&[&long, &short]);
    rig.start(&short, Short);
    short.will_trap();
    rig.pass_ms(1000);
    let report = json!({
        "module": "local/short", "cause": "trap", "message": "it broke", "at": "src/lib.rs:7", "quarantined": false,
    });
    assert_eq!(rig.told_of("module_fault"), [report]);
    assert_eq!(rig.endings(), ["short faulted trap"]);
    assert_eq!((rig.in_control(), short.calls()), (Some(Long), 2));
}

#[test]
fn three_faults_in_a_minute_quarantine_a_module_and_three_in_longer_do_not() {
    for (gap_ms, is_quarantined) in [(29_900, true), (30_000, false)] {
        let (watcher, other) = (Fake::perception("watcher"), Fake::perception("other"));
        let mut rig = Rig::new(&[&watcher, &other]);
        for _ in 0..3 {
            watcher.will_trap();
            rig.pass_ms(gap_ms);
        }
        rig.pass_ms(120_000);
        assert_eq!(rig.told_of("module_fault")[2]["quarantined"], is_quarantined);
        assert_eq!(watcher.starts(), if is_quarantined { 3 } else { 4 });
        assert_eq!(other.calls(), rig.frame.state.tick as usize);
    }
}

#[test]
fn a_quarantined_behavior_leaves_every_layer_and_cannot_start() {
    let broken = Fake::walker("broken", 100.0);
    let mut rig = Rig::running(&[&broken]);
    rig.fall_back_on(&broken);
    broken.mind().start_fault = Some(trap());
    (0..3).for_each(|_| drop(rig.start(&broken, Short)));
    assert_eq!(rig.start(&broken, Short).answer, Some(Err(CommandError::Quarantined(broken.id()))));
    rig.pass_ms(10_000);
    assert_eq!(rig.endings()[3..], ["long cancelled quarantined"]);
    assert_eq!((broken.starts(), broken.calls(), rig.frame.state.you.moving), (4, 1, false));
}

#[test]
fn output_up_to_each_limit_is_kept_and_past_it_none_is() {
    let think = |count| acts(vec![action("think", 0, "Hm."); count]);
    let events = |count| emits(count, "visual.seen", "{}");
    let text = |chars| emits(1, "visual.seen", &json!({"a": [{"b": "虾".repeat(chars)}]}).to_string());
    let waking = |count| Output { sleep: sleeps(None, &vec!["kill"; count]).sleep, ..think(1) };
    let [deepest, too_deep] = [32, 33].map(|depth| "[".repeat(depth) + &"]".repeat(depth));
    let [longest, too_long] = [16 << 10, (16 << 10) + 1].map(|bytes: usize| format!("{:bytes$}", 1));
    let ending = |status, result| Output { outcome: ends(status, result).outcome, ..think(1) };
    for (within, past) in [
        (think(8), think(9)),
        (events(32), events(33)),
        (text(200), text(201)),
        (waking(64), waking(65)),
        (ending("failed", "1"), ending("bored", "1")),
        (ending("failed", "1"), ending("failed", "{")),
        (ending("failed", &deepest), ending("failed", &too_deep)),
        (ending("failed", &longest), ending("failed", &too_long)),
    ] {
        for (output, faults) in [(within, 0), (past, 1)] {
            let (long, watcher) =
                (Fake::behavior("long", "actions = ['think']"), Fake::perception("watcher"));
            let mut rig = Rig::running(&[&long, &watcher]);
            let module = if output.events.is_empty() { &long } else { &watcher };
            rig.answer(module, output);
            let stats = rig.stats(module);
            assert_eq!(stats.faults.get("output").copied().unwrap_or(0), faults);
            assert_eq!(stats.actions.is_empty() && stats.events.is_empty(), faults == 1);
        }
    }
}

#[test]
fn a_fault_undoes_that_calls_store_writes_and_earlier_ones_outlive_the_instance() {
    for answer in [Err(trap()), Ok(emits(33, "visual.seen", "{}"))] {
        let (watcher, other) = (Fake::perception("watcher"), Fake::perception("other"));
        let mut rig = Rig::new(&[&watcher, &other]);
        assert!(rig.ask(&watcher, |api| api.store_set("a", Some("old")) && api.store_set("b", Some("old"))));
        watcher.will_run(move |api| {
            for (key, value) in [("a", Some("new")), ("a", Some("newer")), ("b", None), ("c", Some("new"))] {
                assert!(api.store_set(key, value));
            }
            api.log("warn", "last words");
            answer.clone()
        });
        assert_eq!(rig.tick().logs[0].1.message, "last words");
        let read = |api: &mut Api| ["a", "b", "c"].map(|key| api.store_get(key).unwrap_or("-")).join(" ");
        assert_eq!((rig.ask(&watcher, read).as_str(), watcher.starts()), ("old old -", 2));
        assert_eq!(rig.ask(&other, read), "- - -");
    }
}

#[test]
fn the_store_and_the_log_have_room_for_64_kib() {
    let watcher = Fake::perception("watcher");
    let mut rig = Rig::new(&[&watcher]);
    let stored = rig.ask(&watcher, |api| {
        let [too_long, longest] = [1 << 16, (1 << 16) - 1].map(|bytes| "x".repeat(bytes));
        [("k", Some(&*too_long)), ("k", Some(&longest)), ("l", Some("")), ("k", None), ("l", Some(""))]
            .map(|(key, value)| api.store_set(key, value))
    });
    assert_eq!(stored, [false, true, false, true, true]);

    for (pause_ms, dropped) in [(0, 6), (59_800, 76), (0, 82)] {
        rig.pass_ms(pause_ms);
        rig.ask(&watcher, |api| (0..70).for_each(|_| api.log("info", &"x".repeat(1008))));
        assert_eq!(rig.stats(&watcher).log_lines_dropped, dropped);
    }
}

#[test]
fn only_a_time_fault_marks_the_epoch_as_late() {
    for cause in [Cause::Time, Cause::Fuel] {
        let long = Fake::behavior("long", "");
        let mut rig = Rig::running(&[&long]);
        long.will_run(move |_| Err(Fault::new(cause, "")));
        assert_eq!(rig.tick().ran_late, cause == Cause::Time);
    }
}

#[test]
fn no_key_of_a_modules_can_make_what_is_stored_unreadable() {
    const KEY: &str = "$serde_json::private::RawValue";
    let watcher = Fake::perception("watcher");
    let mut rig = Rig::new(&[&watcher]);
    assert!(!rig.ask(&watcher, |api| api.store_set(KEY, Some("x"))));
    rig.answer(&watcher, emits(1, KEY, "{}"));
    assert_eq!(rig.stats(&watcher).denied["other"], 1);
    let stored =
        json!([rig.runtime.checkpoint().with_stores(rig.runtime.stores()), rig.stats(&watcher)]).to_string();
    assert!(serde_json::from_str::<serde_json::Value>(&stored).is_ok(), "{stored}");
}

#[test]
fn a_module_may_return_four_mib_in_a_minute() {
    let watcher = Fake::perception("watcher");
    let mut rig = Rig::new(&[&watcher]);
    let quarter = emits(1, "visual.seen", &" ".repeat((1 << 20) - "visual.seen".len()));
    let faults = [(); 5].map(|()| {
        rig.answer(&watcher, quarter.clone());
        rig.stats(&watcher).faults.len()
    });
    assert_eq!(faults, [0, 0, 0, 0, 1]);
}
