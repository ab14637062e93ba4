use ccl_arena::Rules;

use crate::table::*;

#[test]
fn keys_left_out_keep_their_defaults_in_a_file_as_windows_saves_it() {
    let rules = Rules::parse("\u{feff}# 快\r\nspeed = 333\r\n").unwrap();
    let expected = ccl_arena::Settings { speed: 333.0, ..Rules::default().into() };
    assert_eq!(*rules.settings(), expected);
}

#[test]
fn rules_come_back_from_json_with_their_map() {
    let copy: Rules = serde_json::from_str(&serde_json::to_string(&**RULES).unwrap()).unwrap();
    assert_eq!(copy.settings(), RULES.settings());
}

#[test]
fn the_built_in_map_has_ten_rooms_and_no_dead_end() {
    let rules = Rules::default();
    assert!(rules.map().rooms().len() >= 10);
    assert!(rules.map().rooms().iter().all(|room| room.neighbours.len() >= 2));
}

#[test]
fn a_bad_rules_file_names_its_fault() {
    let map_with = |from, to| rules_text().replace(from, to);
    let cases = [
        ("speed = ".into(), "line 1"),
        ("sped = 1".into(), "unknown field `sped`"),
        ("speed = 'fast'".into(), "`speed`"),
        ("speed = nan".into(), "`speed` is NaN"),
        ("tick_ms = 0".into(), "`tick_ms` is 0, and must be from 1 to 1000"),
        ("seats = 13".into(), "`seats` is 13, and must be from 6 to 12"),
        ("version = 2\nweather = 'storm'".into(), "upgrade ccl"),
        ("roles = ['crab_generic']".into(), "lists 1 roles for 10 seats"),
        (map_with("crab_generic", "shrimp_generic"), "needs a crab"),
        ("start_room = 'attic'".into(), "no room `attic`"),
        (map_with("[[600, 40], [700, 40], [700, 120]", "[[600, 40], [690, 40], [690, 120]"), "no walk leads"),
        (map_with("\"east\"", "\"west\""), "two rooms are named `west`"),
        (map_with("polish", "sweep"), "two tasks are named `sweep`"),
        (map_with("[1250, 50]", "[250, 50]"), "task `stack` is not on the floor of `east`"),
        (map_with("\"emergency\"", "\"task\""), "sabotage but no emergency"),
    ];
    for (text, expected) in cases {
        let error = Rules::parse(&text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
