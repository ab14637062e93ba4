//! The use cases that need no sandbox, called in this process on a real workspace.

#![allow(clippy::unwrap_used, reason = "the tests' own helpers fail as the tests do")]

mod accounts;
mod configuration;
mod modules;
mod tools;

use std::fmt::Debug;

use ccl_app::{Context, ContextOptions};
use ccl_error::{Code, Result};
use tempfile::TempDir;

struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A new one, as each command has.
    fn context(&self) -> Context {
        let (workspace_dir, server) = (Some(self.0.path().into()), Some("embedded".into()));
        Context::new(ContextOptions { workspace_dir, server, ..ContextOptions::default() }).unwrap()
    }
}

#[track_caller]
fn code(result: Result<impl Debug>) -> Code {
    result.unwrap_err().code
}
