use ccl_app::Context;
use ccl_app::doctor::{self, Finding, Status};
use ccl_app::text::{counted, plain};

use crate::output::Printed;

pub fn run(context: &Context) -> Printed {
    let diagnosis = doctor::diagnose(context);
    let count = |status| diagnosis.findings.iter().filter(|finding| finding.status == status).count();
    let (problems, warnings) = (count(Status::Problem), count(Status::Warning));
    let verdict = match (problems, warnings) {
        (0, 0) => "All is well.".into(),
        (0, _) => format!("You can play, in spite of {}.", counted(warnings, "warning")),
        _ => format!("{} must be fixed before you can play.", counted(problems, "problem")),
    };
    let findings: String = diagnosis.findings.iter().map(describe).collect();
    let text = format!("ccl {}\n\n{findings}\n{verdict}", diagnosis.version);
    Printed::json(&diagnosis).or_text(text).succeeding_if(diagnosis.ok)
}

fn describe(finding: &Finding) -> String {
    let status = match finding.status {
        Status::Ok => "ok",
        Status::Warning => "warning",
        Status::Problem => "PROBLEM",
    };
    let fix = finding.fix.as_ref().map(|fix| format!("fix: {fix}"));
    let lines: Vec<_> = finding.detail.lines().chain(fix.as_deref()).map(plain).collect();
    format!("  {status:<8} {:<10} {}\n", finding.check, lines.join(&format!("\n{:22}", "")))
}
