//! What a module hands to the host, from both sides of each limit.

use ccl_test_support::guest::*;
use serde_json::json;

use crate::trial::*;

/// A text of zero bytes, from a part of the memory that nothing uses.
fn zeros(bytes: u32) -> String {
    format!("(i32.const 0x10000) (i32.const {bytes})")
}

fn think(text: &str) -> String {
    format!("(call $act `think` (i32.const 0) (f64.const 0) (f64.const 0) {text})")
}

#[test]
fn a_call_may_return_256_kib() {
    Trial::of(&subject().call(think(&zeros(255 << 10)))).passes();
    Trial::of(&subject().call(think(&zeros(257 << 10)))).faults("output", "256 KiB");
    Trial::with_limits(&[&subject().call(think(&zeros(257 << 10)))], "output_kib = 258").passes();
}

#[test]
fn what_is_handed_over_in_many_crossings_is_summed() {
    let store = format!("(drop (call $store_set `key` (i32.const 1) {}))", zeros(50 << 10));
    Trial::of(&subject().call(repeat(5, &store))).passes();
    Trial::of(&subject().call(repeat(6, &store))).faults("output", "256 KiB");
    Trial::of(&subject().call(repeat(5, &store)).call(think(&zeros(7 << 10)))).faults("output", "256 KiB");
}

#[test]
fn a_huge_list_that_costs_the_module_nothing_is_not_copied() {
    let list = "(drop (memory.grow (i32.const 1000))) (call $put (i32.const 0) (i32.const 0x100000) (i32.const 900000))";
    Trial::of(&subject().call(list)).faults("output", "256 KiB");
}

#[test]
fn a_result_outside_the_memory_or_not_in_utf8_is_a_trap() {
    Trial::of(&subject().call(think("(i32.const 0x7fffff00) (i32.const 9)"))).faults("trap", "out of bounds");
    let not_utf8 = subject().start("(i32.store8 (i32.const 0x10000) (i32.const 255))").call(think(&zeros(4)));
    Trial::of(&not_utf8).faults("trap", "utf-8");
}

#[test]
fn a_call_may_return_eight_actions() {
    let thinker = |count| subject().call(on_call(1, repeat(count, think("`Hm.`"))));
    assert_eq!(Trial::of(&thinker(8)).passes().stats["actions"], json!({"think": 8}));
    assert_eq!(Trial::of(&thinker(9)).faults("output", "9 actions").stats["actions"], json!({}));
}

#[test]
fn a_call_may_return_32_events_with_strings_of_200_characters() {
    for (count, chars, events, faults) in [
        (32, 200, json!({"visual.note": 32 * FRAMES}), json!({})),
        (33, 200, json!({}), json!({"output": 3})),
        (1, 201, json!({}), json!({"output": 3})),
    ] {
        let note = emit("visual.note", &json!({"text": "虾".repeat(chars)}).to_string());
        let stats =
            Trial::of(&Guest::perception("subject", &["visual.note"]).call(repeat(count, note))).stats;
        assert_eq!((&stats["events"], &stats["faults"]), (&events, &faults));
    }
}

#[test]
fn a_log_flood_is_counted_and_is_no_fault() {
    for (lines, dropped) in [(64, 0), (65, 1), (10_000, 9_936)] {
        let flood = subject().call(on_call(1, repeat(lines, log(&"x".repeat(1008)))));
        assert_eq!(Trial::of(&flood).passes().stats["log_lines_dropped"], dropped);
    }
    Trial::of(&subject().call(forever(log("again")))).faults("fuel", "one call");
}

#[test]
fn a_full_store_says_so_and_is_no_fault() {
    let store = |bytes| format!("(call $store_set `k` (i32.const 1) {})", zeros(bytes));
    let refused = format!("(i32.eqz {})", store(64 << 10));
    Trial::of(&subject().call(assert(store((64 << 10) - 1))).call(assert(refused))).passes();
}
