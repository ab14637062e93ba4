//! Each test here starts copies of itself, which find their database in the environment.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use ccl_error::Code;

use super::*;

const DATABASE_VARIABLE: &str = "CCL_STORE_TEST_DATABASE";

fn spawn_copy(test: &str, database: &Path) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("tests::processes::{test}")]).env(DATABASE_VARIABLE, database);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

fn say_ready() {
    std::io::stdout().write_all(b"\nready\n").unwrap();
}

fn await_ready(child: &mut Child) {
    assert!(BufReader::new(child.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == "ready"));
}

#[test]
fn eight_processes_create_one_database_at_once() {
    if let Some(path) = std::env::var_os(DATABASE_VARIABLE) {
        say_ready();
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        Store::open(path.as_ref())
            .unwrap()
            .commit_outside_game(&[event("notice", 0, Class::Ordinary)])
            .unwrap();
        return;
    }
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new/ccl.db");
    let mut children = [(); 8].map(|()| spawn_copy("eight_processes_create_one_database_at_once", &path));
    children.iter_mut().for_each(await_ready);
    children.iter_mut().for_each(|child| drop(child.stdin.take()));
    for child in children {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    assert_eq!(Store::open(&path).unwrap().count_visible_after(0).unwrap(), 8);
}

#[test]
fn a_killed_writer_leaves_whole_batches_and_no_lease() {
    if let Some(path) = std::env::var_os(DATABASE_VARIABLE) {
        let store = Store::open(path.as_ref()).unwrap();
        let _lease = store.lease("monitor").unwrap();
        for number in 1..20_000 {
            store.commit(1, &numbered_batch(number, 100)).unwrap();
            if number == 10 {
                say_ready();
            }
        }
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let (_folder, store) = new_store();
    let game = begin(&store);
    let mut child = spawn_copy("a_killed_writer_leaves_whole_batches_and_no_lease", store.path());
    await_ready(&mut child);
    assert!(store.is_leased("monitor").unwrap());
    child.kill().unwrap();
    child.wait().unwrap();
    store.lease("monitor").unwrap();
    assert!(whole_batches(&store, game) >= 10);
}

#[test]
fn a_held_lease_is_refused_to_others_and_blocks_no_other_consumer() {
    let (_folder, store) = new_store();
    let _lease = store.lease("desktop").unwrap();
    store.lease("mcp").unwrap();
    assert_eq!(store.lease("desktop").unwrap_err().code(), Code::ConsumerBusy);
}
