//! Sentences with the claims that each must give, and no others.

use ccl_speech::ClaimKind;

use crate::{brief, reader};

/// Each line is `text => claims`, as seat 1 says it. A line that begins with `//` is a heading.
fn check(cases: &str) {
    let reader = reader();
    let sorted = |claims: &str| {
        let mut claims = Vec::from_iter(claims.split(';').map(|claim| claim.trim().to_owned()));
        claims.sort();
        claims
    };
    let mut misread = Vec::new();
    for line in cases.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let (text, meant) = line.rsplit_once(" =>").expect("a case has an arrow");
        let read = brief(&reader.read(&text.replace("\\n", "\n"), 1));
        if sorted(&read) != sorted(meant) {
            misread.push(format!("{line}\n    read: {read}"));
        }
    }
    assert!(misread.is_empty(), "{} misread:\n{}", misread.len(), misread.join("\n"));
}

#[test]
fn english_is_read_as_it_is_meant() {
    check(include_str!("english.txt"));
}

#[test]
fn chinese_is_read_as_it_is_meant() {
    check(include_str!("chinese.txt"));
}

#[test]
fn english_votes_and_reasoning_are_read_as_they_are_meant() {
    check(include_str!("english_meetings.txt"));
}

#[test]
fn chinese_votes_and_reasoning_are_read_as_they_are_meant() {
    check(include_str!("chinese_meetings.txt"));
}

#[test]
fn a_claim_is_witnessed_only_if_the_speaker_saw_it() {
    for (text, witnessed) in [
        ("I saw seat 2 kill seat 5!", true),
        ("Seat 2 killed seat 5 right in front of me.", true),
        ("2 killed 5. I watched it happen.", true),
        ("I saw seat 2 near the body.", true),
        ("我亲眼看到2号杀了5号", true),
        ("2号当着我的面把5号刀了", true),
        ("2 killed 5.", false),
        ("2 killed 5. I didn't see it.", false),
        ("4 saw 2 kill 5", false),
        ("2号杀了5号", false),
    ] {
        let claims = reader().read(text, 1);
        assert_eq!(Vec::from_iter(claims.iter().map(|claim| claim.witnessed)), [witnessed], "{text}");
    }
}

#[test]
fn a_span_is_the_clause_that_makes_the_claim() {
    let text = "我投三号，他和５号的尸体在一起。Seat 4 is **lying**!";
    let quotes = Vec::from_iter(reader().read(text, 1).into_iter().map(|claim| &text[claim.span]));
    assert_eq!(quotes, ["我投三号", "他和５号的尸体在一起", "Seat 4 is **lying"]);
}

#[test]
fn a_kind_has_the_same_name_in_json() {
    for kind in ClaimKind::ALL {
        assert_eq!(serde_json::json!(kind), kind.id());
    }
}
