//! Names and rooms of any table.

use ccl_speech::{Reader, Table};

use crate::{ROOMS, brief};

/// Reads what seat 1 says at a table of six, where seat 5 has the name.
fn with_name(name: &str, text: &str) -> String {
    let names = ["Ann", "Bo", "bot-3", "Di", name, "bot-30"].map(String::from);
    brief(&Reader::new(&Table { names: &names, rooms: &ROOMS }).read(text, 1))
}

fn with_rooms(rooms: &[&str], text: &str) -> String {
    brief(&Reader::new(&Table { names: &vec![String::new(); 6], rooms }).read(text, 1))
}

#[test]
fn a_name_is_read_in_any_case_and_whatever_it_holds() {
    for name in [
        "Agent 2",
        "R2D2",
        "xX_Slayer_Xx",
        "Mr. Krabs",
        "O'Neil",
        "Zoë",
        "Player 2",
        "小三",
        "2号虾王",
        "42",
        "😺",
    ] {
        for written in [name.to_owned(), name.to_uppercase(), name.to_lowercase()] {
            assert_eq!(
                with_name(name, &format!("I saw {written} kill 4. Vote {written}")),
                "killed 5 4; votes_for 5"
            );
            assert_eq!(with_name(name, &format!("我投{written}，{written}在撒谎")), "votes_for 5; lying 5");
        }
    }
    assert_eq!(with_name("Ed", "bot-30 killed BOT 3"), "killed 6 3");
}

#[test]
fn a_name_that_is_a_word_is_read_only_where_a_name_would_stand() {
    assert_eq!(with_name("Will", "I will vote 3"), "votes_for 3");
    assert_eq!(with_name("Will", "Will is lying, so I will vote Will"), "lying 5; votes_for 5");
    assert_eq!(with_name("Lab", "I was in the lab with Lab"), "with 5 1 lab");
    assert_eq!(with_name("Crab", "3 is a crab"), "suspect 3");
    assert_eq!(with_name("Skip", "let's skip"), "skips 1");
    assert_eq!(with_name("Two", "Seat Two is sus"), "suspect 2");
    assert_eq!(with_name("Mark", "I mark 3 as sus"), "suspect 3");
    assert_eq!(with_name("好人", "3号是好人，我投@好人"), "innocent 3; votes_for 5");
}

#[test]
fn no_name_changes_what_is_said_of_others() {
    let text = "I was not with seat 3. 3 killed 4, vote 3. 我投3号，他不是好人";
    for name in [
        "I", "not", "3", "Seat 3", "#3", "3号", "号", "vote 3", "killed", "was not", ".", "我", "不是", "",
        " ",
    ] {
        assert_eq!(with_name(name, text), "not_with 3 1; killed 3 4; votes_for 3", "{name}");
    }
}

#[test]
fn a_name_that_two_seats_share_names_neither() {
    assert_eq!(with_name("BO", "Bo killed 4. Vote bo"), "");
}

#[test]
fn a_name_is_read_up_to_its_limit() {
    for (letters, read) in [(160, "votes_for 5"), (161, "")] {
        let name = "z".repeat(letters);
        assert_eq!(with_name(&name, &format!("vote {name}")), read);
    }
    let name = "鲸".repeat(32);
    assert_eq!(with_name(&name, &format!("投{name}")), "votes_for 5");
}

#[test]
fn the_rooms_are_those_of_the_table() {
    let rooms = ["galley", "crows_nest", "deck_2", "厨房", "lab"];
    assert_eq!(with_rooms(&rooms, "I was in the Galley"), "in_room 1 galley");
    assert_eq!(with_rooms(&rooms, "3 was in the crows nest"), "in_room 3 crows_nest");
    assert_eq!(with_rooms(&rooms, "3 was on deck 2"), "in_room 3 deck_2");
    assert_eq!(with_rooms(&rooms, "3号在厨房，4号在实验室"), "in_room 3 厨房; in_room 4 lab");
    assert_eq!(with_rooms(&rooms, "I was in the greenhouse. 3号在温室"), "");
}

#[test]
fn a_speaker_who_is_not_at_the_table_is_the_subject_of_no_claim() {
    for speaker in [0, 11, 257, u32::MAX] {
        assert_eq!(brief(&crate::reader().read("I was with 3. I skip. 4 lied.", speaker)), "lying 4");
    }
}
