use std::fs;

use ccl_app::account::{self, persona};
use ccl_app::play::{act, data, game, look};

use crate::*;

#[test]
fn accounts_are_registered_renamed_and_switched_and_no_two_share_a_name() {
    let workspace = Workspace::new();
    let context = &workspace.context();
    for name in ["first", "小虾"] {
        assert_eq!(account::register(context, Some(name.into()), None).unwrap().name, name);
    }
    assert_eq!(code(account::register(context, Some("first".into()), None)), Code::NameTaken);
    assert_eq!(code(account::rename(context, " first ")), Code::NameTaken);
    assert_eq!(code(account::switch(context, "third")), Code::AccountNotFound);

    account::rename(context, "second").unwrap();
    account::switch(context, "first").unwrap();
    let listed = account::list(context).unwrap().accounts;
    let listed = Vec::from_iter(listed.iter().map(|it| (it.identity.name.as_str(), it.active)));
    assert_eq!(listed, [("first", true), ("second", false)]);
    assert_eq!(account::info(context).unwrap().profile.name, "first");
}

#[test]
fn an_edited_persona_is_backed_up_and_a_listed_one_is_not() {
    let workspace = Workspace::new();
    let context = &workspace.context();
    fs::write(&*persona::path(context).unwrap().path, "My own.").unwrap();
    let backup = persona::adopt(context, "quiet").unwrap().backup.unwrap();
    assert_eq!(fs::read_to_string(&*backup).unwrap(), "My own.");
    assert_eq!(persona::adopt(context, "joker").unwrap().backup, None);
    assert_eq!(code(persona::adopt(context, "nobody")), Code::PersonaNotFound);
}

#[test]
fn before_any_game_there_is_a_map_and_nothing_else_to_read_or_leave() {
    let workspace = Workspace::new();
    let context = &workspace.context();
    assert!(look::map(context).unwrap().rooms.iter().any(|room| room.id == "lab" && !room.tasks.is_empty()));
    assert_eq!(code(look::brief(context)), Code::GameNotFound);
    assert_eq!(code(data::export(context, &workspace.0.path().join("out"), None, false)), Code::GameNotFound);
    assert_eq!(code(act::speak(context, "hello")), Code::OwnerNotRunning);
    assert_eq!(code(act::speak(context, " \n")), Code::Usage);
    assert_eq!(game::quit(context).unwrap().left, "nothing");
}
