use std::fs;

use ccl_test_support::repository;

use crate::released::files_in;

#[test]
fn every_test_that_the_security_page_names_exists() {
    let folders = ["host", "tests"].map(|name| repository().join(name));
    let sources =
        folders.iter().flat_map(|folder| files_in(folder, "rs")).map(|it| fs::read_to_string(it).unwrap());
    let (source, page) =
        (String::from_iter(sources), fs::read_to_string(repository().join("docs/security.md")).unwrap());
    let is_test_name = |name: &&str| {
        name.matches('_').count() >= 3 && name.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '_'))
    };
    let named: Vec<_> = page.split('`').skip(1).step_by(2).filter(is_test_name).collect();
    let missing: Vec<_> = named.iter().filter(|name| !source.contains(&format!("fn {name}("))).collect();
    assert!(!named.is_empty() && missing.is_empty(), "{missing:?}");
}
