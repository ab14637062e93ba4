mod failures;
mod games;
mod processes;

use std::sync::Arc;

use ccl_game::map::{Plan, RoomPlan};
use ccl_game::{Event, Map, Ranges, Setup};
use tempfile::TempDir;

use crate::*;

fn new_store() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::open(&folder.path().join("ccl.db")).unwrap();
    (folder, store)
}

fn begin(store: &Store) -> GameId {
    let room =
        RoomPlan { id: "hold".into(), polygon: vec![[0.0, 0.0], [9.0, 0.0], [9.0, 9.0]], tasks: vec![] };
    let ranges = Ranges {
        task_secs: None,
        tick_ms: 100,
        speed: 1.0,
        vision_radius: 2.0,
        audio_radius: 3.0,
        kill_range: 4.0,
        task_range: 5.0,
        kill_cooldown_secs: 6.0,
    };
    let map = Arc::new(Map::new(Plan { rooms: vec![room] }).unwrap());
    store.begin_game("g-1", 2, &Setup { map, ranges, names: vec!["甲".into(), "乙".into()] }).unwrap()
}

fn event(kind: &str, tick: u32, class: Class) -> NewEvent {
    NewEvent { event: Event::new(kind, tick).with("text", "你好 🦞\0"), source: Source::Server, class }
}

/// One event, one log entry of this size and a checkpoint, all with the same number.
fn numbered_batch(number: u32, log_bytes: usize) -> Batch {
    let (events, log) = (vec![event("kill", number, Class::Immediate)], vec![vec![7; log_bytes]]);
    Batch { events, log, checkpoint: Some(number.into()), ..Batch::default() }
}

/// How many numbered batches the game holds, each of them whole.
fn whole_batches(store: &Store, game: GameId) -> usize {
    let count = store.events_of(game).unwrap().len();
    assert_eq!(
        (store.log(game).unwrap().len(), store.checkpoint(game).unwrap()),
        (count, Some(count.into()))
    );
    count
}
