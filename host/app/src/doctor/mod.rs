//! Checking the workspace, the sandbox, the socket, the server and the toolchains.

mod checks;
mod storage;

use ccl_error::{Code, Error, Result};
use serde::Serialize;

use crate::workspace::Context;

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    /// Whether one can play.
    pub ok: bool,
    pub version: &'static str,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub status: Status,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    /// One can still play.
    Warning,
    Problem,
}

pub fn diagnose(context: &Context) -> Diagnosis {
    let findings = checks::all(context);
    let ok = findings.iter().all(|finding| finding.status != Status::Problem);
    Diagnosis { ok, version: env!("CARGO_PKG_VERSION"), findings }
}

impl Finding {
    fn of(check: &'static str, if_failed: Status, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self { check, status: Status::Ok, detail, code: None, fix: None },
            Err(Error { code, message, hint }) => {
                Self { check, status: if_failed, detail: message, code: Some(code), fix: Some(hint) }
            }
        }
    }
}
