use ccl_game::{Emergency, Point, Task};

use super::*;

fn reading() -> (Rig, Fake) {
    let reader = Fake::behavior("reader", "");
    (Rig::running(&[&reader]), reader)
}

fn task(name: &str) -> Task {
    Task { name: name.into(), at: Point::new(7.0, 8.0), room: "lab".into(), completed: false }
}

#[test]
fn a_frame_is_laid_out_as_the_wit_says() {
    let (mut rig, reader) = reading();
    let state = &mut rig.frame.state;
    (state.you.at, state.you.doing_task, state.you.remaining_secs) = (Point::new(3.0, 4.0), true, Some(1.5));
    (state.players, state.bodies, state.tasks) = (vec![sighting(2)], vec![sighting(5)], vec![task("wires")]);
    (state.task_progress.completed, state.task_progress.goal) = (9, 50);
    let at = Point::new(5.0, 6.0);
    state.emergency =
        Some(Emergency { task_name: "leak".into(), remaining_secs: 30.0, at, room: "lab".into() });
    rig.tick();
    rig.frame.events.push(Event::new("kill", 2).with("killer_seat", 2).with("victim_seat", 5));
    let [wandering, role, crab, lab, leak, wires, kill, id] = rig.ask(&reader, |api| {
        let [a, b, c, d, e, f, g] = ["wandering", "crab_generic", "crab", "lab", "leak", "wires", "kill"]
            .map(|name| api.symbol(name));
        [a, b, c, d, e, f, g, api.recent_events().next().unwrap().id].map(f64::from)
    });
    let expected = [
        &[3.0, 300.0, wandering, 1.0, role, crab, 1.0, 3.0, 4.0, lab][..],
        &[0.0, 1.0, 1.5, 0.0, 9.0, 50.0, leak, 30.0, 5.0, 6.0],
        &[lab, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0, 0.0],
        &[2.0, 20.0, 50.0, lab],
        &[5.0, 50.0, 50.0, lab],
        &[wires, 7.0, 8.0, lab, 0.0],
        &[id, kill, 2.0, 2.0, 5.0],
    ];
    assert_eq!(reader.last().numbers, expected.concat());
}

#[test]
fn a_module_that_missed_too_much_gets_the_newest_events_and_a_count_of_the_rest() {
    for missed in [256, 257, 2000] {
        let (mut rig, reader) = reading();
        rig.frame.events = vec![event("speech"); missed - 1];
        rig.send(event("kill"));
        assert_eq!(reader.last().numbers[27..29], [256.0, missed as f64 - 256.0]);
        assert_eq!(reader.last().events[255], "kill");
    }
}

#[test]
fn a_spotted_player_is_remembered_and_is_no_event_for_modules() {
    let (mut rig, reader) = reading();
    rig.send(
        Event::new("player_spotted", 1).with("spotted_seat", 4).with("spotted_x", 9).with("spotted_y", 8),
    );
    assert!(reader.last().events.is_empty());
    let seen =
        rig.ask(&reader, |api| [0, 4, 5, 99].map(|seat| api.last_seen(seat).map(|it| (it.at.x, it.time_ms))));
    assert_eq!(seen, [None, Some((9.0, 100)), None, None]);
}

#[test]
fn a_death_is_told_once_however_it_is_learnt() {
    let (mut rig, _) = reading();
    rig.frame.state.bodies = vec![sighting(5)];
    rig.tick();
    rig.send(event("kill").with("victim_seat", 5));
    rig.send(event("meeting_ended").with("exiled_seat", 2));
    let changes = rig.told_of("players_changed").into_iter().map(|told| told["changes"][0]["seat"].clone());
    assert_eq!(Vec::from_iter(changes), [json!(null), json!(5), json!(2)]);
    assert_eq!(rig.told_of("game_started").len(), 1);
}

#[test]
fn a_change_of_tasks_is_one_event_for_the_agent_and_always_wakes_modules() {
    let (mut rig, reader) = reading();
    rig.frame.state.tasks = vec![task("wires")];
    rig.tick();
    rig.frame.state.tasks[0].completed = true;
    rig.send(event("task_completed"));
    assert_eq!(reader.last().events, ["task_completed", "tasks_changed"]);
    let deltas = |kind| Vec::from_iter(rig.told_of(kind).iter().map(|told| told["delta"].clone()));
    assert_eq!(deltas("tasks_changed"), [json!([{"name": "wires", "change": "added"}])]);
    assert_eq!(deltas("task_completed"), [json!([{"name": "wires", "change": "completed"}])]);
}

#[test]
fn a_clock_that_goes_back_stands_still() {
    let (mut rig, reader) = reading();
    rig.pass_ms(900);
    rig.answer(&reader, acts([walk(5.0)]));
    rig.frame.now_ms = 0;
    assert_eq!(rig.ask(&reader, |api| api.now_ms()), 1100);
}
