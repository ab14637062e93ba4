use std::fs;

use ccl_app::workspace::configure;

use crate::*;

#[test]
fn a_setting_is_checked_before_it_is_saved_and_a_secret_is_never_shown() {
    let workspace = Workspace::new();
    let file = workspace.0.path().join("config.toml");
    fs::write(&file, "[arena]\nspeed = 2.0 # mine\n").unwrap();
    assert_eq!(code(configure::set(&workspace.context(), "arena.speed", "1000")), Code::ConfigInvalid);
    configure::set(&workspace.context(), "arena.speed", "4.0").unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "[arena]\nspeed = 4.0 # mine\n");

    configure::set(&workspace.context(), "openclaw.token", "s3cret").unwrap();
    let settings = configure::show(&workspace.context()).unwrap().settings;
    assert_eq!(settings["openclaw.token"].value.as_str(), Some("[hidden]"));
    assert_eq!(
        (settings["server"].origin.as_str(), settings["hub.sources"].origin.as_str()),
        ("--server", "default")
    );
}

#[test]
fn an_unusable_address_is_not_saved_and_its_wide_character_is_named() {
    let workspace = Workspace::new();
    let options =
        ContextOptions { workspace_dir: Some(workspace.0.path().into()), ..ContextOptions::default() };
    let error =
        configure::set(&Context::new(options).unwrap(), "server", "http://127.0.0.1：7654").unwrap_err();
    assert!(error.code == Code::ConfigInvalid && error.message.contains("'：'"), "{error}");
    assert!(!workspace.0.path().join("config.toml").exists());
}
