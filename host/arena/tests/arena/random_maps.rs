use std::collections::BTreeSet;

use ccl_arena::Rules;
use ccl_game::map::{HALLWAY, TaskKind};
use ccl_game::{Map, Point, derive_seed};

fn random_rules() -> impl Iterator<Item = (u64, Rules)> {
    (0..200).chain([u64::MAX]).map(|seed| (seed, Rules::default().with_random_map(seed)))
}

fn count(map: &Map, kind: TaskKind) -> usize {
    map.tasks().iter().filter(|task| task.kind == kind).count()
}

/// The mean and the longest of the walks between two tasks.
fn walks_between_tasks(map: &Map) -> (f64, f64) {
    let places = Vec::from_iter(map.tasks().iter().map(|task| task.at));
    let pairs = (0..places.len()).flat_map(|from| (0..from).map(move |to| (from, to)));
    let walks = Vec::from_iter(
        pairs.map(|(from, to)| map.route(places[from], places[to]).expect("a walk leads there").length),
    );
    (walks.iter().sum::<f64>() / walks.len() as f64, walks.into_iter().fold(0.0, f64::max))
}

#[test]
fn a_random_map_has_about_the_scale_and_the_tasks_of_the_built_in_one() {
    let (usual_walk, _) = walks_between_tasks(Rules::default().map());
    for (seed, rules) in random_rules() {
        let (map, settings) = (rules.map(), rules.settings());
        assert!((10..=12).contains(&map.rooms().len()), "seed {seed}");
        let counts = [TaskKind::Task, TaskKind::Sabotage, TaskKind::Emergency].map(|kind| count(map, kind));
        assert_eq!(counts, [2 * map.rooms().len(), 6, 2], "seed {seed}");

        let (mean_walk, longest_walk) = walks_between_tasks(map);
        assert!((0.8..1.3).contains(&(mean_walk / usual_walk)), "seed {seed}: {mean_walk} and {usual_walk}");
        let secs_to_repair = longest_walk / settings.speed + settings.repair_secs;
        assert!(secs_to_repair < settings.emergency_secs, "seed {seed}: {secs_to_repair}");
    }
}

#[test]
fn a_random_map_has_loops_and_its_rooms_meet_only_through_corridors() {
    for (seed, rules) in random_rules() {
        let parts = &rules.map().plan().rooms;
        let alone =
            |index: usize| Map::new(ccl_game::map::Plan { rooms: vec![parts[index].clone()] }).unwrap();
        let floors = Vec::from_iter((0..parts.len()).map(alone));
        let corners = |index: usize| parts[index].polygon.iter().map(|&corner| Point::from(corner));
        // Two corridors of a junction share one corner, which is no doorway.
        let opens_into =
            |one, other: usize| corners(one).filter_map(|at| floors[other].room_at(at)).count() >= 2;
        let enters = |one, other: usize| corners(one).any(|corner| floors[other].is_walkable(corner));

        let mut doorways = 0;
        for (one, other) in (0..parts.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            assert!(!enters(one, other) && !enters(other, one), "seed {seed}: two polygons overlap");
            if opens_into(one, other) || opens_into(other, one) {
                assert!(parts[one].id == HALLWAY || parts[other].id == HALLWAY, "seed {seed}");
                doorways += 1;
            }
        }
        let loops = doorways + 1 - parts.len();
        assert!((3..=5).contains(&loops), "seed {seed} has {loops} loops");
    }
}

#[test]
fn everyone_starts_in_a_place_of_their_own_in_the_start_room() {
    for (seed, rules) in random_rules() {
        let start_room = rules.settings().start_room.clone();
        let names = (1..=12).map(|seat| seat.to_string()).collect();
        let game = ccl_arena::Game::new(rules.into(), seed, names, &Default::default()).unwrap();
        let players = game.overview().players;
        assert!(players.iter().all(|player| player.room == start_room), "seed {seed}");
        let places = BTreeSet::from_iter(players.iter().map(|it| (it.at.x.to_bits(), it.at.y.to_bits())));
        assert_eq!(places.len(), 12, "seed {seed}");
    }
}

#[test]
fn each_seed_has_a_map_of_its_own_which_is_the_same_on_every_machine() {
    let plans = Vec::from_iter(random_rules().map(|(_, it)| serde_json::to_string(it.map().plan()).unwrap()));
    assert_eq!(BTreeSet::from_iter(&plans).len(), plans.len());
    assert_eq!(derive_seed(0, &plans.concat(), 0), 9_776_829_748_450_627_540);
}

#[test]
fn a_random_map_keeps_the_other_rules_and_can_be_stored() {
    let rules = Rules::parse("seats = 6\nspeed = 90").unwrap().with_random_map(7);
    let stored: Rules = serde_json::from_str(&serde_json::to_string(&rules).unwrap()).unwrap();
    assert_eq!(stored.settings(), rules.settings());
    assert_eq!((rules.seats(), rules.settings().speed), (6, 90.0));
}
