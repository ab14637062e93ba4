//! Rules files.

use std::path::Path;
use std::sync::Arc;

use ccl_arena::Rules;
use ccl_error::{Code, Error, Result};

use super::{Context, files};

/// With no file, the default rules.
pub fn read(file: Option<&Path>) -> Result<Arc<Rules>> {
    let Some(file) = file else { return Ok(Arc::default()) };
    let hint = "Correct the rules file; a key that it leaves out keeps its default.";
    let invalid = |error| Error::new(Code::RulesInvalid, error, hint).about(file.display());
    Rules::parse(&files::read_text(file)?).map(Arc::new).map_err(invalid)
}

/// Those that `arena.rules` names.
pub fn of_embedded_arena(context: &Context) -> Result<Arc<Rules>> {
    let file = &context.config()?.arena.rules;
    if file.as_os_str().is_empty() {
        return read(None);
    }
    read(Some(&context.workspace.root().join(file)))
}
