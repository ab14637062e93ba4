use ccl_sdk::Seat;
use ccl_sdk::testing::Scene;

use super::{Context, say, understand};
use crate::claim::Kind::{self, Innocent, Killed, Lying, NearBody, Suspect, WithVictim};

const SPEAKER: Seat = 2;
/// Seat 5 is dead.
const LIVING: [Seat; 11] = [1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12];

fn reporter_of_seat_5() -> Context {
    Context { victim: Some(5), found_in: Some("x_".repeat(40)), own_room: "mess_hall", kills: Vec::new() }
}

#[test]
fn every_phrasing_is_read_back_as_it_was_meant() {
    let of_another = [Killed, NearBody, WithVictim, Lying, Suspect, Innocent].map(|kind| kind.about(12));
    let claims = of_another.into_iter().chain([Killed.about(SPEAKER), NearBody.about(SPEAKER)]);
    for (claim, seed) in claims.flat_map(|claim| (0..20).map(move |seed| (claim, seed))) {
        Scene::new().seed(seed);
        for context in [reporter_of_seat_5(), Context { own_room: "mess_hall", ..Context::default() }] {
            let text = say(&[claim], SPEAKER, &context);
            assert_eq!(understand(&text, SPEAKER, &LIVING), [claim], "{text}");
        }
    }
}

#[test]
fn the_longest_speech_fits_a_turn() {
    for seed in 0..20 {
        Scene::new().seed(seed);
        let claims = [Killed.about(SPEAKER), Killed.about(11), Killed.about(12), Suspect.about(10)];
        let text = say(&claims, SPEAKER, &reporter_of_seat_5());
        assert!(text.len() <= 300, "{text}");
    }
}

#[test]
fn reads_what_people_write() {
    let cases: [(&str, &[(Kind, Seat)]); 17] = [
        ("Seat 5 was killed by Player 3!!", &[(Killed, 3)]),
        ("#3 is sus, seat 4 is safe", &[(Suspect, 3), (Innocent, 4)]),
        ("I don't trust seat 3", &[(Suspect, 3)]),
        ("seat 3 is not a crab but seat 10 is lying", &[(Innocent, 3), (Lying, 10)]),
        ("I think seat 3 killed seat 5", &[(Suspect, 3)]),
        ("I saw seat 3 kill.", &[(Killed, 3)]),
        ("I agree with seat 3.", &[]),
        ("I was with seat 3 the whole time", &[(Innocent, 3)]),
        ("Seat 3 did not kill anyone.", &[]),
        ("Did seat 3 kill seat 5?", &[]),
        ("Seat 3 found the body.", &[]),
        ("I did 3 tasks, so vote for seat 99999999999 or seat 0", &[]),
        ("我看到3号杀了5号！", &[(Killed, 3)]),
        ("十一号很可疑，4号是好人。", &[(Suspect, 11), (Innocent, 4)]),
        ("我不相信 3 号", &[(Suspect, 3)]),
        ("3号在尸体旁边", &[(NearBody, 3)]),
        ("", &[]),
    ];
    for (text, meant) in cases {
        let meant: Vec<_> = meant.iter().map(|&(kind, seat)| kind.about(seat)).collect();
        assert_eq!(understand(text, SPEAKER, &LIVING), meant, "{text}");
    }
}
