mod checks;

use serde::Serialize;
use serde_json::json;

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::output::Printed;
use crate::text::{counted, plain};

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    status: Status,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    /// One can still play.
    Warning,
    Problem,
}

impl Finding {
    fn of(check: &'static str, if_failed: Status, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self { check, status: Status::Ok, detail, code: None, fix: None },
            Err(CliError { code, message, hint }) => {
                Self { check, status: if_failed, detail: message, code: Some(code), fix: Some(hint) }
            }
        }
    }

    fn describe(&self) -> String {
        let status = match self.status {
            Status::Ok => "ok",
            Status::Warning => "warning",
            Status::Problem => "PROBLEM",
        };
        let fix = self.fix.as_ref().map(|fix| format!("fix: {fix}"));
        let lines: Vec<_> = self.detail.lines().chain(fix.as_deref()).map(plain).collect();
        format!("  {status:<8} {:<10} {}\n", self.check, lines.join(&format!("\n{:22}", "")))
    }
}

pub fn run(context: &Context) -> Printed {
    let findings = checks::all(context);
    let count = |status| findings.iter().filter(|finding| finding.status == status).count();
    let (problems, warnings) = (count(Status::Problem), count(Status::Warning));
    let verdict = match (problems, warnings) {
        (0, 0) => "All is well.".into(),
        (0, _) => format!("You can play, in spite of {}.", counted(warnings, "warning")),
        _ => format!("{} must be fixed before you can play.", counted(problems, "problem")),
    };
    let version = env!("CARGO_PKG_VERSION");
    let text =
        format!("ccl {version}\n\n{}\n{verdict}", String::from_iter(findings.iter().map(Finding::describe)));
    let json = json!({"ok": problems == 0, "version": version, "findings": findings});
    Printed::json(json).or_text(text).succeeding_if(problems == 0)
}
