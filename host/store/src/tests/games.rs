use ccl_error::Code;
use ccl_game::{Emergency, Point, State};
use serde_json::{Value, json};

use super::*;

#[test]
fn sqlite_is_past_the_wal_race_and_in_wal_mode() {
    assert!(rusqlite::version_number() >= 3_051_003, "{}", rusqlite::version());
    let (_folder, store) = new_store();
    assert_eq!(store.db.pragma_query_value(None, "journal_mode", |row| row.get(0)), Ok("wal".to_owned()));
}

#[test]
fn a_game_comes_back_after_reopening_and_numbers_run_across_games() {
    let (_folder, store) = new_store();
    assert_eq!(store.commit_outside_game(&[event("queue_joined", 0, Class::Ordinary)]).unwrap(), 1);
    let game = begin(&store);
    let batch = numbered_batch(1, 3);
    assert_eq!(store.commit(game, &batch).unwrap(), 2);
    store.commit(game, &Batch { ends_game: true, ..Batch::default() }).unwrap();

    let store = Store::open(store.path()).unwrap();
    assert_eq!(whole_batches(&store, game), 1);
    assert_eq!(store.latest_visible(&"kill".into()).unwrap().unwrap().event, batch.events[0].event);
    assert_eq!(store.setup(game).unwrap().name(2), Some("乙"));
    assert!(store.latest_game().unwrap().unwrap().ended_ms.is_some());
    assert_eq!(store.commit(game + 1, &batch).unwrap_err().code(), Code::GameNotFound);
}

#[test]
fn history_keeps_changed_states_exactly_and_skips_those_where_only_time_passed() {
    let (_folder, store) = new_store();
    let game = begin(&store);
    let mut states: Vec<_> = (0..6).map(|tick| State { tick, ..State::default() }).collect();
    for (state, remaining_secs) in states[2..4].iter_mut().zip([9.0, 8.9]) {
        let at = Point::new(0.1, 0.2);
        state.emergency =
            Some(Emergency { task_name: "pump".into(), remaining_secs, at, room: "hold".into() });
    }
    for states in states.chunks(3) {
        store.commit(game, &Batch { states: states.into(), ..Batch::default() }).unwrap();
    }
    let mut history = Vec::new();
    store.replay_states(game, |state| history.push(state)).unwrap();
    assert_eq!(history, [0, 2, 4].map(|index| states[index].clone()));
    assert_eq!(store.latest_state(game).unwrap().as_ref(), states.last());
    let last_patch =
        store.row("SELECT patch FROM states ORDER BY id DESC", [], |row| row.get::<_, String>(0));
    assert_eq!(last_patch.unwrap().unwrap(), r#"{"tick":4,"emergency":null}"#);
}

#[test]
fn an_export_has_a_header_then_states_and_events_by_tick() {
    let (_folder, store) = new_store();
    let game = begin(&store);
    let mut moved = State { tick: 5, ..State::default() };
    moved.you.at.x = 1.0;
    let events = vec![event("early", 0, Class::Internal), event("late", 5, Class::Ordinary)];
    let batch = Batch {
        events,
        states: vec![State::default(), moved],
        checkpoint: Some(json!("secret")),
        ..Batch::default()
    };
    store.commit(game, &batch).unwrap();
    let mut out = Vec::new();
    assert_eq!(store.export(game, |state| json!({"you": state.you.at}), &mut out).unwrap(), 5);
    let text = String::from_utf8(out).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().map(|line| &line["record"]).eq(&["game", "state", "event", "state", "event"]));
    assert_eq!((&lines[0]["schema"], &lines[3]["state"]["you"]["x"]), (&json!("ccl.export.v1"), &json!(1.0)));
    assert!(!text.contains("secret"));
    assert_eq!(store.export(game, |_| json!(0), &mut [0u8; 10][..]).unwrap_err().code(), Code::ExportFailed);
}

#[test]
fn a_prune_frees_space_spares_the_game_in_play_and_reuses_no_number() {
    let (_folder, store) = new_store();
    for ends_game in [true, true, false] {
        store.commit_outside_game(&[event("queue_joined", 0, Class::Ordinary)]).unwrap();
        let game = begin(&store);
        store.commit(game, &Batch { ends_game, ..numbered_batch(1, 1 << 20) }).unwrap();
        store.set_value(&format!("vote-{game}"), &true, Some(game)).unwrap();
    }
    assert_eq!(store.prune(2).unwrap(), Pruned { games: 1, events: 2 });
    assert_eq!(store.prune(0).unwrap(), Pruned { games: 1, events: 2 });
    assert!(store.path().metadata().unwrap().len() < 3 << 19);
    assert_eq!(["vote-2", "vote-3"].map(|key| store.value(key).unwrap()), [None, Some(true)]);
    store.remove_value("vote-3").unwrap();
    assert_eq!(store.value::<bool>("vote-3").unwrap(), None);
    assert_eq!(store.count_unread(&[Inbox::Monitor]).unwrap(), 2);
    store.commit(3, &Batch { ends_game: true, ..Batch::default() }).unwrap();
    store.prune(0).unwrap();
    assert_eq!((begin(&store), store.commit(4, &numbered_batch(1, 0)).unwrap()), (4, 7));
}

#[test]
fn the_counts_of_unread_events_follow_every_move_and_a_prune() {
    use Inbox::{Events, Monitor, Unannounced};
    let (_folder, store) = new_store();
    let counts = || {
        [&[Monitor][..], &[Events], &[Unannounced], &[Events, Monitor]].map(|inboxes| {
            let count = store.count_unread(inboxes).unwrap();
            assert_eq!(count, store.unread(inboxes, 0, 100).unwrap().len());
            count
        })
    };
    let classes = [Class::Ordinary, Class::Ordinary, Class::Ordinary, Class::EventsOnly, Class::Internal];
    let events = classes.map(|class| event("noise", 1, class)).into();
    store.commit(begin(&store), &Batch { events, ends_game: true, ..Batch::default() }).unwrap();
    assert_eq!(counts(), [3, 1, 0, 4]);
    store.move_events(&[1, 2, 4], &[], &[Events]).unwrap();
    assert_eq!(counts(), [3, 3, 0, 4]);
    store.move_events(&[3], &[Monitor], &[Events, Unannounced]).unwrap();
    assert_eq!(counts(), [2, 4, 1, 4]);
    store.acknowledge(&[1, 4], Events, Some(Unannounced)).unwrap();
    assert_eq!(counts(), [2, 2, 0, 3]);
    store.prune(0).unwrap();
    assert_eq!(counts(), [0; 4]);
}

#[test]
fn a_snapshot_does_not_see_a_later_commit() {
    let (_folder, store) = new_store();
    let writer = Store::open(store.path()).unwrap();
    let seen = store.snapshot(|| {
        let before = store.last_seq()?;
        writer.commit_outside_game(&[event("notice", 0, Class::Ordinary)])?;
        Ok((before, store.last_seq()?))
    });
    assert_eq!((seen.unwrap(), store.last_seq().unwrap()), ((0, 0), 1));
}

/// Counted in pages rather than timed, so that a loaded machine cannot move it.
#[test]
fn reading_the_newest_of_a_thousand_games_touches_few_more_pages_than_reading_the_only_one() {
    let pages_read = |games| {
        let (_folder, store) = new_store();
        let mut events = vec![event("player_spotted", 1, Class::Internal); 20];
        events.extend([event("kill", 1, Class::Immediate), event("noise", 1, Class::EventsOnly)]);
        let batch = Batch { events, states: vec![State::default()], ..Batch::default() };
        let last = (0..games).map(|_| store.commit(begin(&store), &batch).unwrap()).last().unwrap();
        let store = Store::open(store.path()).unwrap();
        store.db.execute_batch("PRAGMA cache_size = -100000").unwrap();
        let game = store.latest_game().unwrap().unwrap().id;
        assert_eq!(store.events_of(game).unwrap().len(), 22);
        assert_eq!(store.visible_after(last - 22, 50).unwrap().len(), 2);
        assert_eq!(store.count_visible_after(last - 22).unwrap(), 2);
        assert_eq!(store.unread(&[Inbox::Monitor], last - 22, 50).unwrap().len(), 1);
        assert_eq!(store.count_unread(&[Inbox::Events, Inbox::Monitor]).unwrap(), 2 * games);
        assert_eq!(store.latest_visible(&"never_sent".into()).unwrap(), None);
        store.replay_states(game, drop).unwrap();
        cache_misses(&store)
    };
    let (few, many) = (pages_read(1), pages_read(1000));
    assert!(many <= 4 * few, "{few} pages, then {many}");
}

#[expect(unsafe_code, reason = "rusqlite does not wrap this counter")]
fn cache_misses(store: &Store) -> i32 {
    use rusqlite::ffi::{SQLITE_DBSTATUS_CACHE_MISS, SQLITE_OK, sqlite3_db_status};
    let (mut now, mut peak) = (0, 0);
    // SAFETY: the connection is open and is used by this thread alone, and both pointers are to locals.
    let status =
        unsafe { sqlite3_db_status(store.db.handle(), SQLITE_DBSTATUS_CACHE_MISS, &mut now, &mut peak, 0) };
    assert_eq!(status, SQLITE_OK);
    now
}
