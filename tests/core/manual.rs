//! The manual's links, and its Chinese pages against the English ones.

use std::fs;
use std::path::{Path, PathBuf};

use ccl_test_support::repository;

fn pages(folder: &str) -> Vec<PathBuf> {
    let paths =
        fs::read_dir(repository().join(folder)).expect("it is there").flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// Each line, and whether it is code.
fn lines(page: &Path) -> Vec<(String, bool)> {
    let mut is_fenced = false;
    let text = fs::read_to_string(page).expect("it can be read");
    let classify = |line: &str| {
        is_fenced ^= line.trim_start().starts_with("```");
        (line.to_owned(), is_fenced || line.starts_with("    "))
    };
    text.lines().map(classify).collect()
}

/// Comments are translated, and nothing else is.
fn code_without_comments(page: &Path) -> Vec<String> {
    let code = lines(page).into_iter().filter(|(_, is_code)| *is_code);
    let strip = |(line, _): (String, _)| {
        let comment = ["# ", "// ", "/// ", "/** "].iter().filter_map(|mark| line.find(mark)).min();
        line[..comment.unwrap_or(line.len())].trim().to_owned()
    };
    code.map(strip).filter(|line| !line.is_empty()).collect()
}

/// As GitHub makes them from the headings.
fn anchors(page: &Path) -> Vec<String> {
    let headings = lines(page).into_iter().filter(|(line, is_code)| !is_code && line.starts_with('#'));
    let anchor = |(line, _): (String, _)| {
        let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn a_chinese_page_has_the_commands_and_code_of_its_english_one() {
    let pairs = pages("docs/zh-CN").into_iter().map(|page| {
        let english = repository().join("docs").join(page.file_name().expect("it has a name"));
        (page, english)
    });
    let readmes = (repository().join("README.zh-CN.md"), repository().join("README.md"));
    for (chinese, english) in pairs.chain([readmes]) {
        assert_eq!(code_without_comments(&chinese), code_without_comments(&english), "{chinese:?}");
        assert_eq!(anchors(&chinese).len(), anchors(&english).len(), "the headings of {chinese:?}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_are_there() {
    let mut broken = Vec::new();
    for page in ["", "docs", "docs/zh-CN"].into_iter().flat_map(pages) {
        let prose =
            String::from_iter(lines(&page).into_iter().filter(|(_, is_code)| !is_code).map(|it| it.0));
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            if !target.exists() || !anchor.is_empty() && !anchors(&target).iter().any(|it| it == anchor) {
                broken.push(format!("{link} in {page:?}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
