//! The reader of speech, as a module reaches it: its price and its limit.

use ccl_test_support::guest::*;
use ccl_test_support::home;
use serde_json::{Value, json};

use crate::trial::*;

const IMPORT: &str = r#"(import "clawclaw:speech/reader@1.0.0" (instance $speech
    (type $fields (record (field "kind" string) (field "about" u32) (field "other" (option u32))
        (field "room" (option string)) (field "role" (option string)) (field "witnessed" bool)
        (field "topic" (option string)) (field "source" (option u32)) (field "quote" string)))
    (export "claim" (type $claim (eq $fields)))
    (export "read-claims" (func (param "text" string) (param "speaker" u32) (result (list $claim))))))"#;

const MAX_TEXT_BYTES: u32 = 64 << 10;

fn listener(guest: Guest) -> Guest {
    guest.component(IMPORT).import("read_claims", "$speech", "read-claims", "(param i32 i32 i32 i32)")
}

/// Leaves the claims' address at 64, and their number at 68.
fn read(text: &str, speaker: u32) -> String {
    format!("(call $read_claims `{text}` (i32.const {speaker}) (i32.const 64))")
}

/// Reads this many bytes of unused memory, which say nothing.
fn read_blank(bytes: u32) -> String {
    format!("(call $read_claims (i32.const 0x20000) (i32.const {bytes}) (i32.const 1) (i32.const 64))")
}

/// What one more frame's `code` costs.
fn fuel_of(code: &str) -> u64 {
    let fuel = |guest: Guest| number(&Trial::of(&guest).passes().stats["fuel"]);
    let after_first_read = listener(subject()).call(on_call(1, read("", 1)));
    fuel(after_first_read.clone().call(on_call(2, code))) - fuel(after_first_read.call(on_call(2, "")))
}

#[test]
fn a_module_of_any_kind_gets_the_claims_about_seats_at_its_table() {
    let count_is = |count| assert(format!("(i32.eq (i32.load (i32.const 68)) (i32.const {count}))"));
    let first_is_about_3 = assert("(i32.eq (i32.load offset=8 (i32.load (i32.const 64))) (i32.const 3))");
    // The table has six seats.
    let code = [read("Vote 3.", 2), count_is(1), first_is_about_3, read("Vote 9.", 2), count_is(0)].concat();
    for guest in [subject(), Guest::perception("subject", &[]), Guest::trigger("subject", "ccl/flee")] {
        Trial::of(&listener(guest).call(&code)).passes();
    }
}

#[test]
fn a_speaker_who_is_not_at_the_table_is_no_fault() {
    let code = [0, 7, u32::MAX].map(|speaker| read("I was with 3. I skip.", speaker)).concat();
    Trial::of(&listener(subject()).call(code)).passes();
}

#[test]
fn reading_costs_fuel_for_each_byte_and_each_claim() {
    let [none, some, twice] = [0, 1000, 2000].map(|bytes| fuel_of(&read_blank(bytes)));
    assert!(none < 1000, "the reader was made again, for {none}");
    assert!(some > none + 1000 && twice - some == some - none, "{none}, {some}, {twice}");
    assert!(fuel_of(&read("Vote 3.", 2)) > fuel_of(&read("Note 3.", 2)));
}

#[test]
fn the_limit_on_the_text_holds_from_both_sides() {
    let reading = |bytes| listener(subject()).call(on_call(1, read_blank(bytes)));
    Trial::of(&reading(MAX_TEXT_BYTES)).passes();
    Trial::of(&reading(MAX_TEXT_BYTES + 1)).faults("output", "64 KiB of text");
}

#[test]
fn reading_without_end_is_a_fuel_fault() {
    Trial::of(&listener(subject()).call(forever(read_blank(1000)))).faults("fuel", "fuel");
}

#[test]
fn the_manifest_names_the_reader_only_for_a_module_that_imports_it() {
    let home = home!();
    let requires = |guest: &Guest| {
        home.json(&["module", "check", "--json", &save(&home, guest)])["manifest"]["requires"].take()
    };
    assert_eq!(requires(&listener(subject())), json!(["clawclaw:speech@1.0.0"]));
    assert_eq!(requires(&subject()), Value::Null);
}

#[test]
fn a_module_that_needs_a_later_package_is_refused_without_being_compiled() {
    let home = uncached(home!());
    let mut module = listener(subject()).build();
    let at = module.windows(12).rposition(|part| part == b"speech@1.0.0").unwrap();
    module[at..at + 12].copy_from_slice(b"speech@2.0.0");
    home.add_local_module("subject", module);
    let unusable = home.json(&["behavior", "list"])["unusable"][0].take();
    assert_eq!(unusable["code"], "API_TOO_NEW");
    assert!(text(&unusable["reason"]).contains("clawclaw:speech@2.0.0"), "{unusable}");
    assert_eq!(home.error(&["module", "check", "--json", text(&unusable["path"])])["code"], "API_TOO_NEW");
    assert!(!home.path().join("cache").exists());
}
