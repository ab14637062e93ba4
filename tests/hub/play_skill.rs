//! The skills that come with ccl.

use std::fs;

use ccl_test_support::{Ran, home, repository};
use serde_json::{Value, json};

use crate::bundles::independent_hash;
use crate::people::{edit_json, text};

const PATHS: [&str; 3] = ["SKILL.md", "references/modules.md", "references/monitor.md"];
/// About 2,000 tokens, well under the 5,000 that a skill is advised to keep to.
const MAX_SKILL_BYTES: usize = 8000;

fn source(path: &str) -> String {
    fs::read_to_string(repository().join("skill").join(path)).expect("the skill has this file")
}

fn author_skill() -> String {
    fs::read_to_string(repository().join("skill-author/SKILL.md")).expect("the skill is there")
}

fn built_in_hash() -> String {
    let sources = PATHS.map(source);
    independent_hash(&Vec::from_iter(PATHS.into_iter().zip(sources.iter().map(String::as_str))))
}

/// What stands between backticks or on an indented line.
fn code_in(markdown: &str) -> impl Iterator<Item = &str> {
    markdown
        .split('`')
        .skip(1)
        .step_by(2)
        .chain(markdown.lines().filter_map(|line| line.strip_prefix("    ")))
}

fn arguments(command: &str) -> Vec<&str> {
    let parts = command.split('"').enumerate();
    parts
        .flat_map(
            |(number, part)| if number % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .collect()
}

/// The parser takes the arguments in turn, so it meets a last `--help` only if it knows all before it.
#[test]
fn every_command_that_it_mentions_is_in_the_command_table() {
    let (home, skill) = (home!(), PATHS.map(source).concat() + &author_skill());
    let is_known = |command: &str| {
        let command = command
            .replace("ACTIONS", "kill")
            .replace("KEY=", "key=")
            .replace("KEY", &format!("RW{}", "Q".repeat(54)));
        home.run(&[arguments(&command), vec!["--help"]].concat()).status == Some(0)
    };
    for mistake in
        ["behavior begin", "events --since-ever", "behavior start goto --layer medium", "peek twice"]
    {
        assert!(!is_known(mistake), "{mistake}");
    }
    let commands: Vec<_> = code_in(&skill).filter_map(|code| code.strip_prefix("ccl ")).collect();
    assert!(commands.len() > 40, "{commands:?}");
    assert_eq!(Vec::from_iter(commands.into_iter().filter(|command| !is_known(command))), [""; 0]);
}

#[test]
fn every_behavior_and_input_that_it_mentions_exists() {
    let (home, skill) = (home!(), source("SKILL.md"));
    let table =
        skill.lines().skip_while(|line| *line != "| to | start |").take_while(|line| !line.is_empty());
    let cells: Vec<_> = table.flat_map(|row| row.split('`').skip(1)).collect();
    assert!(cells.len() > 20);
    for pair in cells.chunks(2) {
        let info = home.json(&["behavior", "info", pair[0]]);
        let inputs =
            pair[1].strip_prefix(" (").and_then(|rest| rest.split_once(')')).map(|(inputs, _)| inputs);
        for input in inputs.into_iter().flat_map(|inputs| inputs.split(", ")) {
            assert!(info["inputs"]["properties"].get(input).is_some(), "{} has no {input}", pair[0]);
        }
    }
}

#[test]
fn it_is_short_and_has_the_front_matter_that_hosts_need() {
    for (name, skill) in [("clawclaw", source("SKILL.md")), ("clawclaw-author", author_skill())] {
        let front = format!("---\nname: {name}\ndescription: ");
        let description = skill.strip_prefix(&front).unwrap().lines().next().unwrap();
        assert!(description.chars().count() <= 1024 && !description.contains(": "));
        assert!(skill.len() <= MAX_SKILL_BYTES, "{}", skill.len());
    }
}

#[test]
fn it_is_installed_for_each_host_that_is_found_and_uninstalled_with_edits_kept() {
    let home = home!();
    assert_eq!(home.error(&["skill", "install", "--builtin"])["code"], "NO_AGENT_HOST");
    home.write(".claude/skills/other/SKILL.md", "another skill");
    home.write(".codex/config.toml", "");
    let installed = home.json(&["skill", "install", "--builtin"])["skills"].take();
    let in_each_host =
        |name| [".claude", ".agents"].map(|host| home.path().join(host).join("skills").join(name));
    let folders = ["clawclaw", "clawclaw-author"].map(in_each_host).concat();
    assert_eq!(
        installed.as_array().unwrap().iter().map(|it| it["path"].clone()).collect::<Value>(),
        json!(folders)
    );
    assert_eq!(installed[0]["installed_bundle_hash"], built_in_hash());

    fs::write(folders[1].join("SKILL.md"), "mine").unwrap();
    let removed = home.json(&["skill", "uninstall"])["skills"].take();
    assert!(removed[0]["backup"].is_null() && folders.iter().all(|folder| !folder.exists()));
    assert_eq!(fs::read_to_string(format!("{}/SKILL.md", text(&removed[1]["backup"]))).unwrap(), "mine");
    assert!(home.path().join(".claude/skills/other/SKILL.md").exists());
}

#[test]
fn load_replaces_the_copy_of_an_older_ccl() {
    let home = home!();
    home.json(&["skill", "install", "--dir", "skills"]);
    fs::remove_dir_all(home.path().join("skills/clawclaw")).unwrap();
    let file = home.write("skills/clawclaw/SKILL.md", "older");
    edit_json(&home.workspace().join("ccl/skills.json"), |records| {
        records["skills"][0]["installed_bundle_hash"] = json!(independent_hash(&[("SKILL.md", "older")]));
    });
    let refreshed = home.json(&["load"])["skills"][0].take();
    assert!(refreshed["status"] == "updated" && refreshed["backup"].is_null(), "{refreshed}");
    assert_eq!(fs::read_to_string(file).unwrap(), source("SKILL.md"));
}

#[test]
fn an_arena_serves_it_as_a_bundle() {
    let home = home!();
    let arena = home.serve("", &[]);
    let url = format!("{}/api/docs/skill.json", arena.url);
    let installed = home.json(&["skill", "install", &url, "--dir", "skills"]);
    assert_eq!(installed["skills"][0]["installed_bundle_hash"], built_in_hash());

    let fetch = "import sys, urllib.request as u; sys.stdout.buffer.write(u.build_opener(u.ProxyHandler({})).open(sys.argv[1]).read())";
    let mut python = std::process::Command::new("python3");
    assert_eq!(Ran::of(python.args(["-c", fetch, &url.replace(".json", ".md")])).stdout, source("SKILL.md"));
}
