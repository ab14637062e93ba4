//! A symbol's name is fetched once. Names are few and last as long as the instance, so they are
//! leaked, which lets frames hand out `&'static str`.

use std::cell::RefCell;

use crate::host;

thread_local! {
    static NAMES: RefCell<Vec<Option<&'static str>>> = const { RefCell::new(Vec::new()) };
}

/// Empty for a symbol that the host does not know.
pub(crate) fn name(symbol: u32) -> &'static str {
    NAMES.with_borrow_mut(|names| match names.get(symbol as usize) {
        Some(Some(name)) => name,
        _ => fetch(symbol, names),
    })
}

#[cold]
fn fetch(symbol: u32, names: &mut Vec<Option<&'static str>>) -> &'static str {
    let Some(name) = host::name(symbol) else { return "" };
    let index = symbol as usize;
    names.resize(names.len().max(index + 1), None);
    names[index].insert(name.leak())
}
