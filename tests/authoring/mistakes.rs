//! Each mistake names its own cause and fix.

use std::fs;

use ccl_test_support::{Home, home};

use crate::support::{assert_has, author, edit, new_project};

#[track_caller]
fn assert_build_fails(home: &Home, folder: &str, code: &str, cause: &str, fix: &str) {
    let error = home.error(&["module", "build", folder, "--json"]);
    assert_eq!(error["code"], code, "{error:#}");
    assert_has(&error["message"], cause);
    assert_has(&error["hint"], fix);
}

#[test]
fn a_missing_toolchain() {
    let home = home!().with("PATH", "nowhere");
    for (language, tool, fix) in [("rust", "`cargo`", "rustup"), ("ts", "`node`", "Node.js 20")] {
        new_project(&home, language, "behavior", language);
        assert_build_fails(&home, language, "TOOLCHAIN_MISSING", tool, fix);
    }
}

#[cfg(unix)]
#[test]
fn an_old_toolchain_or_a_missing_target() {
    let home = home!();
    let tools = home.path().join("tools");
    let home = home.with("PATH", &tools.to_string_lossy());
    for (tool, answer) in
        [("cargo", "cargo 1.95.0 (abc)"), ("rustc", "/no/such/libdir"), ("node", "v18.19.0")]
    {
        home.write(format!("scripts/{tool}"), format!("#!/bin/sh\necho '{answer}'\n"));
    }
    // Another process copies them: a file that this one had open for writing could not be run at once.
    let install = "cp -R scripts tools && chmod +x tools/*";
    let installed = std::process::Command::new("sh").args(["-c", install]).current_dir(home.path()).status();
    assert!(installed.expect("sh runs").success());

    new_project(&home, "a", "trigger", "rust");
    assert_build_fails(
        &home,
        "a",
        "TOOLCHAIN_MISSING",
        "target is not installed",
        "rustup target add wasm32",
    );
    new_project(&home, "b", "trigger", "js");
    assert_build_fails(&home, "b", "TOOLCHAIN_MISSING", "node is 18.19.0", "Node.js 20");
}

#[test]
fn a_syntax_error_or_the_wrong_kind_in_rust() {
    let home = author();
    let source = new_project(&home, "typo", "perception", "rust");
    edit(&source, "self.companion = seat;", "self.companion = ;");
    assert_build_fails(
        &home,
        "typo",
        "BUILD_FAILED",
        "--> src/lib.rs:21:",
        "Correct what the compiler reports",
    );

    edit(&source, "self.companion = ;", "");
    let manifest = "id = 'local/typo'\nversion = '1.0.0'\nkind = 'behavior'\napi = 3\ndescription = 'No.'";
    home.write("typo/ccl-module.toml", manifest);
    assert_build_fails(&home, "typo", "WRONG_WORLD", "Behavior", "`kind` in ccl-module.toml");
    assert!(!home.path().join("typo/typo.wasm").exists());
}

#[test]
fn a_syntax_error_or_an_import_of_node_in_typescript() {
    let home = author();
    new_project(&home, "typo", "behavior", "ts");
    home.write("typo/src/index.ts", "export default class {\n  decide( {\n}");
    assert_build_fails(&home, "typo", "BUILD_FAILED", "src/index.ts:3:", "Correct what the compiler reports");
    home.write("typo/src/index.ts", "import fs from 'node:fs';\nexport default fs;");
    assert_build_fails(&home, "typo", "BUILD_FAILED", "is part of Node", "build again");
}

#[test]
fn a_bad_manifest_field() {
    let home = home!();
    new_project(&home, "bad", "behavior", "js");
    let manifest = home.path().join("bad/ccl-module.toml");
    edit(&manifest, "\"report\"]", "\"teleport\"]");
    assert_build_fails(&home, "bad", "MANIFEST_INVALID", "unknown variant `teleport`", "ccl-module.toml");
    edit(&manifest, "actions =", "action =");
    assert_build_fails(&home, "bad", "MANIFEST_INVALID", "unknown field `action`", "ccl-module.toml");
}

#[test]
fn a_folder_that_is_no_project_is_left_as_it_is() {
    let home = home!();
    let notes = home.write("taken/src/index.ts", "my work");
    let error = home.error(&["module", "new", "taken", "--kind", "trigger", "--lang", "ts", "--json"]);
    assert_eq!(error["code"], "FOLDER_NOT_EMPTY");
    assert_eq!(fs::read_to_string(notes).expect("it is still there"), "my work");
    for command in ["build", "test", "dev"] {
        assert_eq!(home.error(&["module", command, "taken", "--json"])["code"], "NOT_A_PROJECT");
    }
}
