//! The command reference is the commands' own help, so it cannot go stale.

use std::fs;

use ccl_test_support::{Home, home, repository};

const HEADING: &str = "# Commands

Made from the commands' own help. To bring it up to date, run
`CCL_UPDATE_DOCS=1 cargo test --test live reference`.
";
const SHARED_OPTIONS: &str = "\nOptions of every command:";

fn describe(home: &Home, path: &[&str], page: &mut String) {
    let help = home.run(&[path, &["-h"]].concat()).stdout.replace("ccl.exe", "ccl");
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").collect();
    if path.is_empty() || names.is_empty() || help.contains("[COMMAND]") {
        let own = if path.is_empty() { &help } else { help.split(SHARED_OPTIONS).next().unwrap() };
        let lines =
            own.lines().filter(|line| !line.trim_start().starts_with("-h, --help")).map(str::trim_end);
        let text = lines.collect::<Vec<_>>().join("\n");
        let title = [&["ccl"], path].concat().join(" ");
        *page += &format!(
            "\n## {title}\n\n```text\n{}\n```\n",
            text.trim_end().trim_end_matches("Options:").trim_end()
        );
    }
    names.into_iter().for_each(|name| describe(home, &[path, &[name]].concat(), page));
}

#[test]
fn the_command_reference_is_up_to_date() {
    let (mut page, file) = (HEADING.to_owned(), repository().join("docs/commands.md"));
    describe(&home!(), &[], &mut page);
    if std::env::var_os("CCL_UPDATE_DOCS").is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == page,
        "docs/commands.md is stale; its first lines say how to renew it"
    );
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let ran = home!().run(&["completions", shell]);
        assert!(ran.status == Some(0) && ran.stdout.contains("start-room"), "{shell}");
    }
}
