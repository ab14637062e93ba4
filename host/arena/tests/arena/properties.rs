//! Whole games between players who act at random, on the built-in map.

use std::collections::BTreeSet;
use std::sync::Arc;

use ccl_arena::{Deal, Game, Overview, Rules};
use ccl_game::{Action, Event, Faction, Phase, Point, Seat, State};
use fastrand::Rng;

use crate::table::{NUMBERS, names};

fn rules() -> Arc<Rules> {
    Arc::new(Rules::parse(&NUMBERS.replace("task_goal = 8", "task_goal = 25")).expect("valid"))
}

fn new_game(rules: &Arc<Rules>, seed: u64) -> Game {
    Game::new(rules.clone(), seed, names(8 + seed as usize % 5), &Deal::default()).expect("a valid deal")
}

/// Often sensible, so that games get somewhere, and often not.
fn whim(rng: &mut Rng, view: &State) -> Option<Action> {
    let is_busy = view.you.moving || view.you.doing_task;
    if rng.u32(..if is_busy { 150 } else { 4 }) != 0 {
        return None;
    }
    let open = view.tasks.iter().find(|task| !task.completed).map(|task| (&task.name, task.at));
    let job = view.emergency.as_ref().map(|emergency| (&emergency.task_name, emergency.at)).or(open);
    Some(match (rng.u32(..16), job) {
        (0, _) => Action::Kill { seat: rng.u32(..14) },
        (1, _) => Action::Kill { seat: view.players.first()?.seat },
        (2, _) => Action::Report,
        (3, _) => Action::TriggerAlarm,
        (4, _) => Action::speech("hello"),
        (5, _) => Action::Stop,
        (6, _) => Action::Vote { seat: rng.bool().then(|| rng.u32(..14)) },
        (7..12, Some((name, at))) if at.is_within(100.0, view.you.at) => Action::Task { name: name.clone() },
        (7..12, Some((_, at))) => Action::move_to(at),
        _ => Action::Move {
            to: Point::new(rng.f64() * 2400.0, rng.f64() * 1500.0),
            stop_on_player: rng.bool(),
        },
    })
}

/// Worked out from the overview, without the arena's own record of who sees whom.
fn can_see(rules: &Rules, truth: &Overview, seat: Seat, at: Point) -> bool {
    let viewer = &truth.players[seat as usize - 1];
    viewer.alive
        && truth.phase == Phase::Wandering
        && viewer.at.distance(at) <= 300.0
        && rules.map().has_line_of_sight(viewer.at, at)
}

fn check_view(rules: &Rules, truth: &Overview, view: &State, shown_tasks: u32) {
    let seat = view.you.seat;
    let others = truth.players.iter().filter(|other| other.alive && other.seat != seat);
    let players = others.filter(|other| can_see(rules, truth, seat, other.at)).map(|other| other.seat);
    assert!(players.eq(view.players.iter().map(|player| player.seat)));
    assert!(truth.bodies.iter().filter(|body| can_see(rules, truth, seat, body.at)).eq(&view.bodies));
    assert_eq!(view.task_progress.completed, shown_tasks);
    assert_eq!(rules.map().room_at(view.you.at), Some(&view.you.room));
}

/// `before` is the game just before the step that made the event, and `story` is that step's.
fn check_event(rules: &Rules, before: &Overview, story: &[Event], seat: Seat, event: &Event) {
    let player = |seat: Seat| &before.players[seat as usize - 1];
    let place = |key| player(event.seat(key).expect("a seat")).at;
    let hears = |at: Point| player(seat).alive && player(seat).at.distance(at) <= 450.0;
    let is_own = story.contains(&event.clone().with("seat", seat));
    let may_know = match event.kind.as_str() {
        "kill" => can_see(rules, before, seat, place("victim_seat")),
        "wandering_speech" => hears(place("speaker_seat")),
        "noise" => {
            let mut victims = story.iter().filter_map(|kill| kill.seat("victim_seat"));
            event.fields.is_empty() && victims.any(|victim| hears(player(victim).at))
        }
        "crab_teammates" => is_own && player(seat).role.faction() == Faction::Crab,
        "role_assigned" => event.text("role") == Some(player(seat).role.id()),
        "task_assigned" | "task_completed" | "task_sabotaged" | "you_died" => is_own,
        "emergency_started"
        | "emergency_resolved"
        | "octopus_time_start"
        | "octopus_time_win"
        | "win_blocked_by_octopus" => event.parties() == (None, None),
        "vote_cast" => event.fields.len() == 2,
        "meeting_start" | "meeting_speech" | "meeting_ended" => !event.fields.contains_key("role"),
        kind => kind == "game_over",
    };
    assert!(may_know, "seat {seat} was told {event:?}");
}

#[test]
#[expect(clippy::print_stdout, reason = "a failure must show its seed")]
fn every_game_ends_and_no_seat_learns_what_it_cannot_know() {
    let rules = rules();
    let mut kinds = BTreeSet::new();
    for seed in 0..30 {
        println!("seed {seed}");
        let (mut game, mut rng, mut shown_tasks) = (new_game(&rules, seed), Rng::with_seed(seed), 0);
        let seats = game.setup().seats();
        let mut step = |game: &mut Game, change: &dyn Fn(&mut Game)| {
            let before = game.overview();
            change(game);
            let (truth, story) = (game.overview(), game.take_story());
            if story.iter().any(|event| event.kind.as_str() == "meeting_ended") {
                shown_tasks = truth.task_progress.completed;
            }
            for seat in seats.clone() {
                check_view(&rules, &truth, &game.view(seat), shown_tasks);
                for event in game.take_events(seat) {
                    check_event(&rules, &before, &story, seat, &event);
                    kinds.insert(event.kind.to_string());
                }
            }
        };
        step(&mut game, &|_| {});
        while game.outcome().is_none() {
            assert!(game.tick() < 6000);
            for seat in seats.clone() {
                let Some(request) = whim(&mut rng, &game.view(seat)).map(Into::into) else { continue };
                step(&mut game, &|game| {
                    // The built-in map is all one floor, so this would mean a player stuck in a wall.
                    assert_ne!(game.act(seat, &request), Err(ccl_arena::Refusal::PathNotFound));
                });
            }
            step(&mut game, &Game::advance);
        }
    }
    for kind in ["kill", "noise", "task_completed", "emergency_resolved", "meeting_ended", "game_over"] {
        assert!(kinds.contains(kind), "no game had `{kind}`");
    }
}

#[test]
fn saving_and_restoring_changes_nothing() {
    let rules = rules();
    for seed in 0..8 {
        let (mut game, mut twin) = (new_game(&rules, seed), new_game(&rules, seed));
        let mut rng = Rng::with_seed(seed);
        while game.outcome().is_none() {
            for seat in game.setup().seats() {
                let view = game.view(seat);
                assert_eq!(view, twin.view(seat), "seed {seed}");
                assert_eq!(game.take_events(seat), twin.take_events(seat), "seed {seed}");
                if let Some(request) = whim(&mut rng, &view).map(Into::into) {
                    assert_eq!(game.act(seat, &request), twin.act(seat, &request), "seed {seed}");
                }
            }
            if rng.u32(..40) == 0 {
                let json = serde_json::to_string(&twin.save()).unwrap();
                twin = Game::restore(rules.clone(), serde_json::from_str(&json).unwrap()).unwrap();
            }
            assert_eq!(game.take_story(), twin.take_story(), "seed {seed}");
            game.advance();
            twin.advance();
        }
        assert_eq!(game.outcome(), twin.outcome(), "seed {seed}");
    }
}
