use std::collections::BTreeSet;
use std::sync::Arc;

use ccl_arena::{Deal, Game, RestoreError, Rules};
use ccl_game::{Point, Role};

use crate::table::*;

fn roles(seed: u64, deal: &Deal) -> Vec<Role> {
    let game = Game::new(RULES.clone(), seed, names(10), deal).expect("a valid deal");
    (1..=10).map(|seat| game.role(seat)).collect()
}

#[test]
fn the_seed_fixes_the_deal_and_any_seat_can_get_any_role() {
    assert_eq!(roles(7, &Deal::default()), roles(7, &Deal::default()));
    let dealt: BTreeSet<_> =
        (0..200).flat_map(|seed| roles(seed, &Deal::default()).into_iter().zip(1..)).collect();
    assert_eq!(dealt.len(), 6 * 10);
}

#[test]
fn the_default_ten_seats_hold_the_usual_roles() {
    let game = Game::new(Arc::default(), 1, names(10), &Deal::default()).unwrap();
    let counts = Role::ALL.map(|role| (1..=10).filter(|&seat| game.role(seat) == role).count());
    assert_eq!(counts, [4, 1, 1, 2, 1, 1]);
}

#[test]
fn a_locked_role_comes_out_of_the_deck_or_replaces_a_shrimp() {
    for (locked, counts) in [(1, [4, 1, 1, 2, 1, 1]), (3, [3, 1, 1, 3, 1, 1])] {
        let deal =
            Deal { roles: (1..=locked).map(|seat| (seat, Role::CrabGeneric)).collect(), ..Deal::default() };
        let roles = roles(3, &deal);
        assert_eq!(roles[0], Role::CrabGeneric);
        assert_eq!(Role::ALL.map(|role| roles.iter().filter(|&&dealt| dealt == role).count()), counts);
    }
}

#[test]
fn only_crabs_learn_of_each_other() {
    let deal: Deal = toml::from_str("roles = { 2 = 'crab_generic', 9 = 'crab_generic' }").unwrap();
    let mut table = Table(Game::new(RULES.clone(), 1, names(10), &deal).unwrap());
    assert_eq!(table.told(2, "crab_teammates").seats("teammates_seats").collect::<Vec<_>>(), [9]);
    assert_eq!(table.kinds(1), ["role_assigned"]);
}

#[test]
fn a_dealt_body_lies_in_view_from_the_start() {
    let deal = Deal { bodies: [(4, Point::new(300.0, 200.0))].into(), ..Deal::default() };
    let game = Game::new(RULES.clone(), 1, names(10), &deal).unwrap();
    assert_eq!((game.view(1).bodies[0].seat, game.role(4)), (4, Role::ShrimpGeneric));
}

#[test]
fn a_bad_deal_is_explained() {
    let error = |names, deal: &str| {
        Game::new(RULES.clone(), 1, names, &toml::from_str(deal).unwrap()).unwrap_err().to_string()
    };
    assert_eq!(error(names(5), ""), "these rules seat 6 to 12 players, not 5");
    assert_eq!(error(names(13), ""), "these rules seat 6 to 12 players, not 13");
    assert!(error(vec!["a".into(); 6], "").starts_with("two players are named"));
    assert!(error(names(6), "roles.7 = 'crab_generic'").starts_with("there is no seat 7"));
    assert!(error(names(6), "positions.1 = { x = 50, y = 750 }").contains("nobody can walk"));
    assert!(error(names(6), "cooldown_secs = nan").contains("0 or more"));
}

#[test]
fn a_game_from_another_map_or_a_later_format_is_not_restored() {
    let saved = Table::new().0.save();
    assert_eq!(Game::restore(Arc::new(Rules::default()), saved.clone()).unwrap_err(), RestoreError::OtherMap);
    let mut later = serde_json::to_value(saved).unwrap();
    later["version"] = 2.into();
    let later = serde_json::from_value(later).unwrap();
    assert_eq!(Game::restore(RULES.clone(), later).unwrap_err(), RestoreError::Version(2));
}
