//! What the bot believes, says and votes.

use ccl_sdk::ClaimKind::*;
use ccl_sdk::{Action, Role, json};

use super::{Table, listener};
use crate::language::Language;

const EYEWITNESS: (u32, &str) = (9, "I saw seat 3 kill seat 5!");

#[test]
fn a_witness_reports_accuses_and_is_not_talked_out_of_it() {
    let mut table = Table::new(Role::Shrimp);
    table.scene.player(3, 70.0, 200.0);
    assert_eq!(table.see_kill(3), [Action::report()]);
    let claims = table.meet(&[(9, "Seat 3 was with me."), (3, "I saw seat 4 kill seat 5!")]).claims();
    assert!(claims.contains(&(Killed, 3)) && claims.contains(&(VotesFor, 3)), "{claims:?}");
    assert_eq!(table.vote(), Some(3));
}

#[test]
fn remembers_who_came_from_the_body_but_not_who_passed_long_ago() {
    let mut table = Table::new(Role::Shrimp);
    table.scene.at(400.0, 200.0).player(7, 300.0, 200.0);
    table.play();
    table.scene.hide(7);
    table.watch(15).scene.event("noise", json!({}));
    table.watch(1).scene.player(3, 200.0, 200.0);
    table.play();
    table.scene.player(3, 212.0, 200.0);
    table.play();
    let claims = table.meet(&[]).claims();
    assert!(claims.contains(&(NearBody, 3)) && claims.iter().all(|&(_, seat)| seat != 7), "{claims:?}");
    assert_eq!(table.vote(), Some(3));
}

#[test]
fn vouches_for_its_company_and_believes_no_charge_against_it() {
    let mut table = Table::new(Role::Shrimp);
    table.scene.at(1150.0, 200.0).player(3, 1100.0, 200.0);
    assert!(table.watch(8).meet(&[EYEWITNESS]).claims().contains(&(With, 3)));
    assert!(table.suspicion(3) < 0.2);
    assert_ne!(table.vote(), Some(3));
}

#[test]
fn a_kill_that_it_hears_dates_the_death() {
    for (is_heard, is_cleared) in [(true, true), (false, false)] {
        let mut table = Table::new(Role::Shrimp);
        table.scene.at(440.0, 200.0).player(3, 600.0, 200.0);
        if is_heard {
            table.scene.event("noise", json!({}));
        }
        table.play();
        table.scene.hide(3).at(1150.0, 200.0);
        let claims = table.watch(20).meet(&[]).claims();
        assert_eq!(
            claims.iter().any(|&(kind, seat)| seat == 3 && kind != Killed && kind != NearBody),
            is_cleared
        );
    }
}

#[test]
fn calls_it_a_lie_only_when_it_cannot_have_been_near_the_body() {
    for (x, is_lie) in [(1150.0, true), (500.0, false)] {
        let mut table = Table::new(Role::Shrimp);
        table.scene.at(x, 200.0);
        let claims = table.watch(6).meet(&[(3, "I saw seat 1 near the body.")]).claims();
        assert_eq!(claims.contains(&(Lying, 3)), is_lie, "{claims:?}");
    }
}

#[test]
fn stacked_claims_move_a_listener_no_more_than_one() {
    for (one, stacked) in [
        ("#3 corpse.", "#3 corpse.#3 with #5.#3 lied.#3 sus.#3 killed."),
        ("3号在尸体旁边。", "3号在尸体旁边。3号和5号在一起。3号撒谎。3号可疑。3号杀人了。"),
        ("Seat 3 is sus.", "Seat 3 is sus. Seat 3 is sus. I suspect seat 3. Vote seat 3."),
    ] {
        let [none, one, stacked] = ["Hello.", one, stacked].map(|text| listener(&[(2, text)]).suspicion(3));
        assert!(none < one && stacked <= one, "{none} {one} {stacked}");
    }
}

#[test]
fn whoever_accuses_everyone_moves_nobody_and_is_not_exiled_for_it() {
    let quiet = listener(&[]).suspicion(2);
    let mut table =
        listener(&[(2, "#3 killed.#4 killed.#6 killed.#7 killed.#8 killed.#9 killed.#10 killed.")]);
    assert!(table.suspicion(3) < quiet && quiet < table.suspicion(2));
    assert_eq!(table.vote(), None);
}

#[test]
fn weighs_what_it_hears() {
    let cases: [(&[_], _); 8] = [
        (&[], None),
        (&[EYEWITNESS], Some(3)),
        (&[(9, "我亲眼看到三号杀了五号")], Some(3)),
        (&[EYEWITNESS, (3, "Seat 9 is lying. I didn't kill anyone.")], Some(3)),
        (&[EYEWITNESS, (3, "I saw seat 9 kill seat 5!")], Some(3)),
        (&[EYEWITNESS, (3, "#2 sus.#4 sus.#6 sus.#7 sus.#8 sus.#9 sus.#9 killed.")], Some(3)),
        // A true witness would have reported the body.
        (&[(2, "I saw seat 3 kill seat 5!")], None),
        (&[(2, "I killed seat 5, vote me out!")], None),
    ];
    for (speeches, vote) in cases {
        assert_eq!(listener(speeches).vote(), vote, "{speeches:?}");
    }
}

#[test]
fn a_reasoned_case_that_others_bear_out_wins_its_vote() {
    let case = (9, "I saw seat 3 running from the body. Seats 2 and 4 were with me. Vote seat 3.");
    let others = [(2, "Seat 9 was with me."), (6, "Seat 7 was with me. I vote for seat 3.")];
    assert_eq!(listener(&others).vote(), None);
    assert_eq!(listener(&[case, others[0], others[1]]).vote(), Some(3));
}

#[test]
fn a_witness_who_stood_beside_it_is_caught_out_and_not_believed_again() {
    let second_opinion = |first_speech| {
        let mut table = Table::new(Role::Shrimp);
        table.scene.at(1150.0, 200.0).player(2, 1100.0, 200.0).player(4, 1100.0, 250.0);
        let is_called_liar = table.watch(8).meet(&[(2, first_speech)]).claims().contains(&(Lying, 2));
        assert_ne!(table.vote(), Some(3));
        table.next_round().watch(6).meet_over(6, &[(2, "I saw seat 7 near the body.")]);
        (is_called_liar, table.suspicion(7))
    };
    let (honest, liar) = (second_opinion("It was quiet."), second_opinion("I saw seat 3 kill seat 5!"));
    assert_eq!((honest.0, liar.0), (false, true));
    assert!(liar.1 < honest.1 - 0.05, "{liar:?} {honest:?}");
}

#[test]
fn a_charge_against_the_finder_of_the_body_needs_more_than_a_word() {
    let charge = (2, "I saw seat 9 kill seat 5!");
    assert_eq!(listener(&[(9, "I found seat 5."), charge]).vote(), None);
    // A reporter who tells of the kill was there for it.
    let [finder, witness] =
        [(9, "I found seat 5."), EYEWITNESS].map(|it| listener(&[it, charge]).suspicion(9));
    assert!(finder < witness, "{finder} {witness}");
}

#[test]
fn believes_an_eyewitness_only_once() {
    let second_vote = |first_speech| {
        let mut table = listener(&[first_speech]);
        table.next_round().watch(6).meet_over(6, &[(9, "I saw seat 7 kill seat 6!")]).vote()
    };
    assert_eq!(second_vote((9, "I found seat 5.")), Some(7));
    assert_ne!(second_vote(EYEWITNESS), Some(7));
}

#[test]
fn answers_a_question_in_the_askers_language() {
    for (question, language, opening) in [
        ("Seat 1, where were you?", Language::English, "seat 9."),
        ("一号，你刚才在哪？", Language::Chinese, "9号"),
    ] {
        let answer = listener(&[(9, question), (2, "Hello there.")]).speak();
        assert_eq!(Language::of(&answer), Some(language));
        assert!(answer.contains(opening) && answer.contains("east"), "{answer}");
    }
    assert!(listener(&[(9, "Seat 1, did you kill seat 5?")]).claims().contains(&(Innocent, 1)));
}

#[test]
fn answers_in_the_next_meeting_what_was_asked_after_its_turn() {
    let mut table = listener(&[]);
    assert!(!table.speak().contains("answer"));
    table.hear(&[(2, "Seat 1, where were you?")]).vote();
    assert!(table.next_round().watch(2).meet_over(6, &[]).speak().contains("seat 2."));
}

#[test]
fn votes_as_it_said_or_says_why_not() {
    let announced = || {
        let mut table = listener(&[EYEWITNESS, (6, "Seat 3 was near the body.")]);
        assert!(table.claims().contains(&(VotesFor, 3)));
        table
    };
    assert_eq!(
        announced().hear(&[(2, "Seat 3 is fine. I vote for seat 4.")]).cast_vote(),
        Action::vote(Some(3))
    );

    let mut table = announced();
    let alibi = "I saw seat 3 in the east. Seat 9 is lying. Seat 6 is lying.";
    let vote = table.hear(&[(2, alibi), (4, alibi), (7, alibi), (8, alibi)]).cast_vote();
    assert!(vote.seat() != Some(3) && vote.thinking().is_some_and(|why| why.contains("changing my mind")));
    assert!(table.next_round().meet_over(7, &[]).speak().contains("changed my mind"));
}

#[test]
fn a_crab_blames_its_accuser_and_never_votes_for_a_teammate() {
    let mut table = Table::new(Role::Crab);
    table.scene.teammates(&[2]).kill_cooldown(20.0);
    table.see_kill(1);
    table.meet(&[(9, "I saw seat 1 kill seat 5!"), (6, "I saw seat 2 kill seat 5!")]);
    let claims = table.claims();
    assert!(claims.contains(&(Killed, 9)) && !claims.contains(&(Killed, 1)), "{claims:?}");
    assert_eq!(table.vote(), Some(9));
}

#[test]
fn a_killer_names_a_room_that_it_was_in_and_places_nobody_whom_it_did_not_see() {
    let mut table = Table::new(Role::Octopus);
    table.scene.at(600.0, 200.0);
    table.watch(2).scene.at(80.0, 200.0).kill_cooldown(20.0);
    table.see_kill(1);
    let claims = super::claims_of(&table.meet(&[]).speak(), 1);
    let rooms: Vec<_> = claims.iter().filter_map(|claim| claim.room.as_deref()).collect();
    assert_eq!(rooms, ["middle"]);
    assert!(claims.iter().all(|claim| !claim.witnessed && claim.kind != NearBody), "{claims:?}");
}

#[test]
fn a_killer_reports_its_victim_and_blames_whoever_just_passed() {
    let mut table = Table::new(Role::Crab);
    table.scene.kill_cooldown(1.0).at(80.0, 200.0).player(4, 320.0, 200.0);
    table.play();
    table.scene.hide(4).pass_secs(2.0).kill_cooldown(20.0);
    assert_eq!(table.see_kill(1), [Action::report()]);
    let start = json!({"reporter_seat": 1, "victim_seat": 5, "room": "west", "x": 50, "y": 200});
    table.scene.event("meeting_start", start);
    assert!(table.claims().contains(&(Killed, 4)));
}

#[test]
fn the_fish_puts_itself_at_the_scene_now_and_then_and_votes_for_itself() {
    let baits = |&seed: &u64| {
        let mut table = Table::new(Role::ParadiseFish);
        table.scene.seed(seed);
        let claims = table.meet(&[]).claims();
        assert_eq!(table.vote(), Some(1));
        claims.contains(&(NearBody, 1))
    };
    assert!((1..30).contains(&(0..30).filter(baits).count()));
}

#[test]
fn an_easy_bot_keeps_no_sightings() {
    for (level, gives_alibi) in [("normal", true), ("easy", false)] {
        let mut table = Table::of(Role::Shrimp, "steady", level);
        table.scene.at(1150.0, 200.0).player(3, 1100.0, 200.0);
        assert_eq!(table.watch(8).meet(&[]).claims().contains(&(With, 3)), gives_alibi);
    }
}
