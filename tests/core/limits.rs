//! Fuel, time, memory, the stack and compiling, each from both sides.

use ccl_test_support::guest::*;
use ccl_test_support::home;
use serde_json::json;

use crate::trial::*;

/// A turn of `repeat` costs five fuel.
fn burn(millions: u32) -> String {
    on_call(1, repeat(millions * 200_000, ""))
}

/// A square root costs one fuel, and takes many times as long as most instructions.
fn slow_step() -> String {
    format!("(f64.store (i32.const 96) (f64.load (i32.const 96)) {})", "f64.sqrt ".repeat(200))
}

#[test]
fn a_behavior_has_300_million_fuel_for_a_call() {
    let within = Trial::of(&subject().call(burn(299))).passes();
    assert_eq!(number(&within.stats["peak_fuel"]) / 1_000_000, 299);
    Trial::of(&subject().call(burn(301))).faults("fuel", "300000000 fuel in one call");
    Trial::of(&subject().call(forever(""))).faults("fuel", "one call");
}

#[test]
fn a_watcher_has_50_million_and_its_third_fault_quarantines_it() {
    for watcher in [Guest::perception("subject", &[]), Guest::trigger("subject", "ccl/flee")] {
        Trial::of(&watcher.clone().call(burn(49))).passes();
        let stats = Trial::of(&watcher.call(burn(51))).stats;
        assert_eq!(
            [&stats["faults"], &stats["calls"], &stats["quarantined"]],
            [&json!({"fuel": 3}), &json!(3), &json!(true)]
        );
    }
}

#[test]
fn a_start_up_has_its_own_fuel_even_in_a_core_start_function() {
    let play = |guest: Guest| Trial::with_limits(&[&guest], "start_fuel = 50000000");
    play(subject().start(repeat(9_900_000, ""))).passes();
    play(subject().start(repeat(10_100_000, ""))).faults("fuel", "start-up");
    play(subject().define(format!("(func $early {}) (start $early)", forever(""))))
        .faults("fuel", "start-up");
    Trial::of(&subject().start(forever(""))).faults("fuel", "1000000000 fuel in its start-up");
}

/// Wasmtime charges for filling an instance's memory on some systems only.
#[test]
fn making_an_instance_is_not_counted_in_its_fuel() {
    let fuel = |guest: Guest| number(&Trial::of(&guest).passes().stats["fuel"]);
    let early = format!("(func $early (local $turns i32) {}) (start $early)", repeat(1000, ""));
    assert_eq!(fuel(subject().define(early)), fuel(subject()));
    assert!(fuel(subject().start(repeat(1000, ""))) > fuel(subject()) + 1000);
}

#[test]
fn fuel_is_filled_again_for_each_call() {
    let guest = subject().call(repeat(8_000_000, ""));
    Trial::with_limits(&[&guest], "behavior_fuel = 50000000").passes();
}

#[test]
fn slow_code_that_burns_little_fuel_runs_out_of_time() {
    let play = |guest: Guest| Trial::in_home(&home!(), &[&guest]);
    play(subject().call(repeat(1000, slow_step()))).passes();
    play(subject().call(forever(slow_step()))).faults("time", "250 ms over one call");
}

#[test]
fn bulk_instructions_cannot_stall_the_host_even_without_a_loop() {
    let fill = "(memory.fill $big (i32.const 0) (i32.const 1) (i32.const 60000000))";
    let copy = "(memory.copy $big $big (i32.const 0) (i32.const 1) (i32.const 60000000))";
    let table = "(table.copy (i32.const 0) (i32.const 1) (i32.const 7000000))";
    for (place, bulk) in
        [("(memory $big 1000)", fill), ("(memory $big 1000)", copy), ("(table 7000001 funcref)", table)]
    {
        let trial = Trial::in_home(&home!(), &[&subject().define(place).call(bulk.repeat(500))]);
        assert!(matches!(text(&trial.summary["fault_details"][0]["kind"]), "fuel" | "time"), "{trial:?}");
        assert_eq!(trial.stats["calls"], 1);
    }
}

#[test]
fn a_slow_start_up_runs_out_of_time() {
    let play = |guest: Guest| Trial::in_home(&home_with_limits("start_ms = 400"), &[&guest]);
    play(subject().start(repeat(1000, slow_step()))).passes();
    play(subject().start(forever(slow_step()))).faults("time", "400 ms over its start-up");
}

#[test]
fn an_expensive_read_call_is_paid_for_in_fuel() {
    let distance = "(call $walking_distance (call $number (i32.const 7)) (call $number (i32.const 8))
        (f64.const 100) (f64.const 100) (i32.const 64))";
    let within = Trial::of(&subject().call(repeat(100, distance))).passes();
    assert!(number(&within.stats["peak_fuel"]) > 100 * 1000, "{within:?}");
    Trial::of(&subject().call(forever(distance))).faults("fuel", "one call");
}

#[test]
fn memory_grows_to_64_mib_and_no_further() {
    let grow = |pages: u32| subject().call(on_call(1, format!("(drop (memory.grow (i32.const {pages})))")));
    assert_eq!(Trial::of(&grow(1024 - 16)).passes().stats["peak_memory_bytes"], 64 << 20);
    Trial::of(&grow(1024 - 15)).faults("memory", "64 MiB");
    Trial::of(&subject().call(forever("(drop (memory.grow (i32.const 1)))"))).faults("memory", "64 MiB");
    Trial::with_limits(&[&grow(1024)], "memory_mib = 65").passes();
}

#[test]
fn tables_count_as_memory() {
    let grow = |elements: u32| {
        let code = format!("(drop (table.grow $table (ref.null func) (i32.const {elements})))");
        subject().define("(table $table 0 funcref)").call(on_call(1, code))
    };
    Trial::of(&grow(63 << 17)).passes();
    Trial::of(&grow((63 << 17) + 1)).faults("memory", "64 MiB");
    Trial::of(&subject().define("(table 9000000 funcref)")).faults("memory", "64 MiB");
}

#[test]
fn many_memories_share_one_limit_and_even_empty_ones_are_counted() {
    let with = |count: usize, pages: u32| subject().define(format!("(memory {pages})").repeat(count));
    Trial::of(&with(3, 336)).passes();
    Trial::of(&with(3, 337)).faults("memory", "64 MiB");
    Trial::of(&with(15, 0)).passes();
    Trial::of(&with(16, 0)).faults("memory", "memory count");
}

#[test]
fn handles_to_a_modules_own_resources_are_counted() {
    let hold = |count| {
        (subject().component("(type $thing (resource (rep i32)))"))
            .canon("new", "resource.new $thing", "(param i32) (result i32)")
            .start(repeat(count, "(drop (call $new (i32.const 0)))"))
    };
    Trial::of(&hold(1024)).passes();
    Trial::of(&hold(1025)).faults("memory", "1024 handles");
}

#[test]
fn deep_recursion_traps_at_the_stack_limit() {
    let dive = |depth: u32| {
        let function = "(func $dive (param i32) (result i32) (if (result i32) (local.get 0)
            (then (i32.add (call $dive (i32.sub (local.get 0) (i32.const 1))) (local.get 0))) (else (i32.const 0))))";
        subject().define(function).call(format!("(drop (call $dive (i32.const {depth})))"))
    };
    Trial::of(&dive(5_000)).passes();
    Trial::with_limits(&[&dive(5_000)], "stack_kib = 64").faults("trap", "call stack exhausted");
    Trial::of(&dive(70_000)).faults("trap", "call stack exhausted");
    Trial::with_limits(&[&dive(u32::MAX)], "stack_kib = 4096").faults("trap", "call stack exhausted");
}

#[test]
fn a_module_names_its_own_panic_or_exception_but_cannot_claim_another_cause() {
    for (claimed, kind) in [("panic", "trap"), ("exception", "exception"), ("time", "trap")] {
        let abort = format!("(call $abort `{claimed}` `it broke` (i32.const 1) `src/lib.rs:7:5`)");
        let trial = Trial::of(&subject().call(abort)).faults(kind, "it broke");
        assert_eq!(trial.summary["fault_details"][0]["at"], "src/lib.rs:7:5");
    }
}

#[test]
fn a_file_that_is_slow_or_large_to_compile_is_refused() {
    let tangled = |loops: usize| subject().call("(loop (br_if 0 (call $now_ms)))".repeat(loops));
    let check = |limit: &str, loops| {
        let home = uncached(home_with_limits(limit));
        home.run(&["module", "check", "--json", &save(&home, &tangled(loops))]).json()
    };
    assert_eq!(check("compile_secs = 30\ncompile_mib = 100", 10)["ok"], true);
    for (limit, words) in [("compile_secs = 1", "more than 1 s"), ("compile_mib = 100", "more than 100 MiB")]
    {
        let error = &check(limit, 100_000)["error"];
        assert_eq!(error["code"], "COMPILE_LIMIT");
        assert!(text(&error["message"]).contains(words), "{error}");
    }
}
