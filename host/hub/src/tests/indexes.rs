use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use ccl_error::Code;
use ccl_files::InnerPath;
use serde_json::json;

use super::{World, behavior, code, module};
use crate::Source;

#[test]
fn the_newest_finished_release_that_this_ccl_can_run_is_picked() {
    let world = World::new();
    for version in ["1.9.0", "1.10.0", "1.11.0-beta", "2.0.0"] {
        world.publish(&behavior(&format!("alice/shadow@{version}"), &[]));
    }
    world.edit_index(|index| {
        index["releases"][4]["manifest"]["api"] = json!(4);
        index["releases"][4]["manifest"]["actions"] = json!(["teleport"]);
    });
    assert_eq!(world.install("shadow").unwrap().now.version.to_string(), "1.10.0");
    assert_eq!(world.install("shadow@1.11.0-beta").unwrap().now.version.to_string(), "1.11.0-beta");
    assert_eq!(code(world.install("shadow@2.0.0")), Code::ApiTooNew);
    assert_eq!(code(world.install("shadow@3.0.0")), Code::VersionNotFound);
    world.edit_index(|index| index["releases"][4]["manifest"]["api"] = json!(3));
    assert_eq!(world.install("shadow").unwrap().now.version.to_string(), "1.10.0");
}

#[test]
fn a_later_index_cannot_outbid_an_earlier_one() {
    let world = World::new();
    world.publish(&behavior("alice/shadow@1.0.0", &[]));
    world.publish_with("second", "mallory", &behavior("alice/shadow@9.0.0", &[])).unwrap();
    assert_eq!(world.install("alice/shadow").unwrap().now.version.to_string(), "1.0.0");
}

#[test]
fn a_bare_name_that_two_ids_have_lists_them() {
    let error = World::new().install("filler").unwrap_err();
    assert_eq!(error.code, Code::AmbiguousModule);
    assert!(error.message.contains("first/filler, second/filler"), "{error}");
}

#[test]
fn search_wants_every_word_and_puts_names_before_descriptions() {
    let world = World::new();
    for (id, description) in [("a/tail", "A SHADOW, 跟踪"), ("b/shadows", "Two"), ("c/shadow", "One")] {
        world.publish(&module(
            &format!("{id}@1.0.0"),
            &format!("kind='behavior'\napi=3\ndescription='{description}'"),
        ));
    }
    let hub = world.hub().unwrap();
    let found = |words| hub.search(words).iter().map(|offer| offer.id().to_string()).collect::<Vec<_>>();
    assert_eq!(found("Shadow"), ["c/shadow", "b/shadows", "a/tail"]);
    assert_eq!(found("shadow 跟踪"), ["a/tail"]);
    assert_eq!(found("trigger"), ["ccl/alert"]);
    assert_eq!(found("").len(), 6);
}

#[test]
fn a_broken_release_hides_no_other_and_publishing_keeps_what_it_does_not_know() {
    let world = World::new();
    world.edit_index(|index| {
        index["mirrors"] = json!(["elsewhere"]);
        index["releases"].as_array_mut().unwrap().push(json!({"manifest": {"id": "../up"}}));
    });
    let saved = fs::read_to_string(world.path("first/index.json")).unwrap();
    fs::write(world.path("first/index.json"), format!("\u{feff}{saved}\r\n")).unwrap();
    assert_eq!(world.hub().unwrap().ignored()[0].why.code, Code::IndexInvalid);
    world.publish(&behavior("alice/shadow@1.0.0", &[]));
    world.install("shadow").unwrap();
    world.edit_index(|index| {
        assert_eq!((&index["mirrors"][0], &index["version"]), (&json!("elsewhere"), &json!(1)))
    });
}

#[test]
fn an_index_that_is_missing_malformed_or_too_new_is_an_error_and_is_not_written_over() {
    let world = World::new();
    for (json, expected) in
        [("<html>", Code::IndexInvalid), (r#"{"version":2,"releases":7}"#, Code::FormatTooNew)]
    {
        fs::write(world.path("first/index.json"), json).unwrap();
        assert_eq!(code(world.hub()), expected);
        assert_eq!(code(world.publish_with("first", "usual", &behavior("a/b@1.0.0", &[]))), expected);
        assert_eq!(fs::read_to_string(world.path("first/index.json")).unwrap(), json);
    }
    fs::remove_dir_all(world.path("first")).unwrap();
    assert_eq!(code(world.hub()), Code::IndexUnreachable);
    assert!(world.install("ccl/alert").unwrap().now.is_starter());
}

#[test]
fn a_published_release_never_changes() {
    let world = World::new();
    let first = world.publish(&behavior("alice/shadow@1.0.0", &[]));
    let again = world.publish(&behavior("alice/shadow@1.0.0", &[]));
    assert_eq!((first.is_key_new, first.is_release_new), (true, true));
    assert_eq!((again.is_key_new, again.is_release_new), (false, false));
    for version in ["1.0.0", "1.0.0+again"] {
        let other = behavior(&format!("alice/shadow@{version}"), &["kill"]);
        assert_eq!(code(world.publish_with("first", "usual", &other)), Code::ReleaseExists);
    }
}

#[test]
fn a_name_that_is_reserved_or_taken_cannot_be_published() {
    let world = World::new();
    for id in ["ccl/hunt", "local/mine"] {
        assert_eq!(
            code(world.publish_with("first", "usual", &behavior(&format!("{id}@1.0.0"), &[]))),
            Code::ReservedPublisher
        );
    }
    world.publish(&behavior("alice/shadow@1.0.0", &[]));
    for key in ["filler", "lost"] {
        assert_eq!(
            code(world.publish_with("first", key, &behavior("alice/other@1.0.0", &[]))),
            Code::PublisherChanged
        );
    }
    assert!(!world.path("keys/lost.key").exists());
}

#[test]
fn a_key_with_no_checksum_as_minisign_makes_it_signs_and_a_damaged_one_does_not() {
    let world = World::new();
    let text = fs::read_to_string(world.path("keys/filler.key")).unwrap();
    let mut key = BASE64_STANDARD.decode(text.lines().nth(1).unwrap()).unwrap();
    let publish = |key: &[u8], release| {
        let text = format!("\u{feff}untrusted comment: mine\r\n{}\r\n", BASE64_STANDARD.encode(key));
        fs::write(world.path("keys/mine.key"), text).unwrap();
        world.publish_with("first", "mine", &behavior(release, &[]))
    };
    let (secret, checksum) = (62, 126..);
    key[checksum].fill(0);
    publish(&key, "alice/shadow@1.0.0").unwrap();
    world.install("shadow").unwrap();
    key[secret] ^= 1;
    assert_eq!(code(publish(&key, "alice/shadow@1.1.0")), Code::KeyInvalid);
    assert_eq!(code(publish(&key[..50], "alice/shadow@1.1.0")), Code::KeyInvalid);
}

#[test]
fn a_path_stays_inside_its_folder_on_every_system() {
    let long = "a".repeat(201);
    let leaving =
        ["", "/etc/x", "../x", "a/../../x", "a//b", ".", "a/", "..\\x", "C:x", "a/.. ", "a\0b", &long];
    for path in leaving.into_iter().chain(["NUL", "a/com1.md", "con .txt"]) {
        assert_eq!(code(InnerPath::new(path)), Code::UnsafePath, "{path:?}");
    }
    for path in ["SKILL.md", "a/b/.c", "..a", "%2e%2e", "技能/a b.md", "common.md", "com10", &long[1..]] {
        assert!(InnerPath::new(path).unwrap().inside(Path::new("root")).starts_with("root"), "{path:?}");
    }
}

#[test]
fn a_source_is_a_folder_or_a_url_and_is_shown_without_its_secrets() {
    let source = |text| Source::new(text, Path::new("base"));
    assert_eq!(source("hub/index.json"), Ok(Source::Folder(Path::new("base").join("hub"))));
    let web = source("https://me:secret@hub.example/mods/?token=secret").unwrap();
    assert_eq!(web.to_string(), "https://hub.example/mods/");
    assert!(source("ftp://hub.example").is_err());
}
