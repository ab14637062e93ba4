use std::fs;
use std::path::{Path, PathBuf};

use ccl_error::Code;

use super::*;

/// A database that holds one large batch and is closed.
fn closed_database(sql: &str) -> (TempDir, PathBuf) {
    let (folder, store) = new_store();
    store.commit(begin(&store), &numbered_batch(1, 50_000)).unwrap();
    store.db.execute_batch(sql).unwrap();
    (folder, store.path().into())
}

#[track_caller]
fn assert_refused_untouched(path: &Path, code: Code) {
    let before = fs::read(path).unwrap();
    let error = Store::open(path).and_then(|store| store.events_of(1)).unwrap_err();
    assert_eq!(error.code(), code, "{error}");
    assert!(fs::read(path).unwrap() == before);
}

#[test]
fn a_newer_schema_is_refused_untouched() {
    assert_refused_untouched(&closed_database("PRAGMA user_version = 99").1, Code::DatabaseTooNew);
}

#[test]
fn another_programs_database_is_refused_untouched() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("ccl.db");
    rusqlite::Connection::open(&path).unwrap().execute_batch("CREATE TABLE theirs (id)").unwrap();
    assert_refused_untouched(&path, Code::DatabaseForeign);
}

#[test]
fn each_kind_of_damage_is_named_and_left_untouched() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes[..16].fill(b'x'), |bytes| bytes.truncate(10_000), |bytes| bytes[4096..].fill(0xAA)];
    for damage in damages {
        let (_folder, path) = closed_database("");
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();
        assert_refused_untouched(&path, Code::DatabaseDamaged);
    }
    assert_refused_untouched(&closed_database("UPDATE events SET fields = '{'").1, Code::DatabaseDamaged);
}

#[test]
fn a_full_disk_loses_only_the_batch_that_did_not_fit_and_that_can_be_retried() {
    let (_folder, path) = closed_database("");
    let store = Store::open(&path).unwrap();
    // SQLite fails past this size exactly as it does when the disk has no room.
    store.db.execute_batch("PRAGMA max_page_count = 100").unwrap();
    let batch = numbered_batch(2, 1 << 20);
    assert_eq!(store.commit(1, &batch).unwrap_err().code(), Code::DiskFull);
    assert_eq!(whole_batches(&store, 1), 1);
    store.db.execute_batch("PRAGMA max_page_count = 10000").unwrap();
    assert_eq!(store.commit(1, &batch).unwrap(), 2);
}

#[test]
fn a_consumers_name_cannot_be_a_path() {
    assert_eq!(new_store().1.lease("../open").unwrap_err().code(), Code::ConsumerInvalid);
}
