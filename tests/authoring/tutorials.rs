//! Follows each tutorial, in both of its languages.

use std::fs;

use ccl_test_support::repository;

use crate::support::{author, run_tool};

/// A block's first line is its language, and then its file. Of the commands, those that need a game are left out.
fn follow(page: &str) {
    let page = fs::read_to_string(repository().join("docs").join(page)).expect("it is there");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let [rust, ts] = ["rust", "ts"].map(|language| {
        let (home, mut project, mut tested) = (author(), String::new(), None);
        for (heading, body) in blocks.clone() {
            if let Some((_, file)) = heading.split_once(' ').filter(|(it, _)| [language, "toml"].contains(it))
            {
                home.write(format!("{project}/{file}"), body);
            }
            for line in body.lines().filter(|_| heading == "sh") {
                let line = line
                    .split('#')
                    .next()
                    .unwrap_or_default()
                    .replace("--lang ts", &format!("--lang {language}"));
                let words: Vec<_> = line.split_whitespace().collect();
                let run = || home.json(&[&words[1..], &["--json"]].concat());
                match words[..] {
                    ["ccl", "module", "new", folder, ..] => project = (run(), folder.to_owned()).1,
                    ["ccl", "module", "test", ..] => tested = Some(run()),
                    ["ccl", "module", "build", ..]
                    | ["ccl", "trigger" | "perception" | "arena" | "replay", ..] => drop(run()),
                    ["rm", file] => fs::remove_file(home.path().join(file)).expect("the template has it"),
                    _ => {}
                }
            }
        }
        if language == "ts" {
            run_tool(
                &home,
                if cfg!(windows) { "npm.cmd" } else { "npm" },
                &["run", "typecheck"],
                &project,
                "tsc",
            );
        }
        tested.expect("the tutorial tests its module")
    });
    assert_eq!(rust["scenarios"][0]["ok"], true);
    assert_eq!(rust["digest"], ts["digest"]);
}

#[test]
fn behavior() {
    follow("tutorial-behavior.md");
}

#[test]
fn behavior_in_chinese() {
    follow("zh-CN/tutorial-behavior.md");
}

#[test]
fn perception() {
    follow("tutorial-perception.md");
}

#[test]
fn trigger() {
    follow("tutorial-trigger.md");
}
