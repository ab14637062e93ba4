//! The frame's layout has one definition: the table in `wit/deps/game/game.wit`. The host and both SDKs
//! find every number through constants that are generated from that table here.

use std::{env, fs};

use ccl_test_support::repository;

/// Set it to write the generated files, in place of checking them.
const WRITE_VARIABLE: &str = "CCL_WRITE_LAYOUT";
const NOTICE: &str = "Generated from wit/deps/game/game.wit by tests/core/frame_layout.rs. Do not edit.";

/// Each row's label in the WIT, in the frame's order, with the name of its constants.
const ROWS: [(&str, &str); 4] =
    [("player in view", "sighting"), ("body in view", "sighting"), ("own task", "task"), ("event", "event")];

/// The header, or one kind of row.
#[derive(PartialEq)]
struct Record {
    name: &'static str,
    /// In order, each as its words.
    fields: Vec<Vec<String>>,
}

/// The words of a label, without the notes that follow a comma or stand in brackets.
fn words_of(label: &str) -> Vec<String> {
    let name = label.split([',', '(']).next().unwrap_or_default();
    name.split([' ', '-']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn read_layout(wit: &str) -> Vec<Record> {
    let (before_type, _) = wit.split_once("type frame =").expect("the WIT has the frame");
    let (header, rows) = before_type.split_once("Then come the rows").expect("the WIT has the rows");
    let mut records = vec![read_header(header)];
    let rows = Vec::from_iter(table_lines(rows));
    assert_eq!(rows.len(), ROWS.len());
    for (line, (label, name)) in rows.into_iter().zip(ROWS) {
        let columns = line.strip_prefix(label).expect("the rows are in the order that the code reads them");
        records.push(Record { name, fields: columns.split(',').map(words_of).collect() });
    }
    records.dedup();
    records
}

/// The indented lines of a doc comment.
fn table_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.trim().strip_prefix("///     "))
}

/// Each entry of the header's table is a position and then a label.
fn read_header(text: &str) -> Record {
    let mut entries: Vec<(usize, String)> = Vec::new();
    for word in table_lines(text).flat_map(str::split_whitespace) {
        match word.parse() {
            Ok(position) => entries.push((position, String::new())),
            Err(_) => entries.last_mut().expect("a position comes first").1 += &format!(" {word}"),
        }
    }
    entries.sort();
    assert!(entries.iter().map(|(position, _)| *position).eq(0..entries.len()), "{entries:?}");
    Record { name: "header", fields: entries.iter().map(|(_, label)| words_of(label)).collect() }
}

fn to_rust(records: &[Record]) -> String {
    let mut code =
        format!("//! Where each number is in a frame, counted in 64-bit floats.\n//!\n//! {NOTICE}\n");
    for Record { name, fields } in records {
        code += &format!("\npub(crate) mod {name} {{\n");
        for (position, words) in fields.iter().enumerate() {
            code += &format!("    pub const {}: usize = {position};\n", words.join("_").to_uppercase());
        }
        code += &format!("    pub const WIDTH: usize = {};\n}}\n", fields.len());
    }
    code
}

fn to_typescript(records: &[Record]) -> String {
    let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
    let mut code = format!("// Where each number is in a frame, counted in 64-bit floats.\n// {NOTICE}\n");
    code += "// The bundler inlines enums, which matters in an interpreter.\n";
    for Record { name, fields } in records {
        code += &format!("\nexport const enum {}At {{\n", capitalise(name));
        for (position, words) in fields.iter().enumerate() {
            code +=
                &format!("  {} = {position},\n", String::from_iter(words.iter().map(|it| capitalise(it))));
        }
        code += &format!("  Width = {},\n}}\n", fields.len());
    }
    code
}

fn released_wit() -> String {
    fs::read_to_string(repository().join("wit/deps/game/game.wit")).expect("the WIT is there")
}

#[test]
fn the_host_and_both_sdks_have_the_layout_that_the_wit_gives() {
    let layout = read_layout(&released_wit());
    for (file, generated) in [
        ("host/runtime/src/frame/layout.rs", to_rust(&layout)),
        ("sdk-rust/src/frame/layout.rs", to_rust(&layout)),
        ("sdk-js-shim/src/guest/layout.ts", to_typescript(&layout)),
    ] {
        let path = repository().join(file);
        if env::var_os(WRITE_VARIABLE).is_some() {
            fs::write(&path, &generated).unwrap();
        }
        assert_eq!(fs::read_to_string(path).unwrap(), generated, "set {WRITE_VARIABLE}=1 to write {file}");
    }
}

#[test]
fn a_field_that_moves_in_the_wit_moves_in_the_generated_code() {
    let swapped = released_wit().replace(" 7 x ", " 8 x ").replace(" 8 y ", " 7 y ");
    let layout = read_layout(&swapped.replace("id, type (symbol), tick", "tick, type (symbol), id"));
    let (rust, typescript) = (to_rust(&layout), to_typescript(&layout));
    assert!(rust.contains(" X: usize = 8;") && rust.contains(" ID: usize = 2;"), "{rust}");
    assert!(typescript.contains(" X = 8,") && typescript.contains(" Id = 2,"), "{typescript}");
}
