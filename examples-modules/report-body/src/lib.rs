//! Reports a body in view.

use ccl_sdk::steps::{Step, report_body};
use ccl_sdk::{Behavior, Decision, Frame, NoInputs};

struct ReportBody;

impl Behavior for ReportBody {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self
    }

    /// A meeting would cancel this Behavior, so it completes with the report instead of waiting.
    fn decide(&mut self, frame: &Frame) -> Decision {
        let decision = report_body().step(frame);
        decision.actions.first().cloned().map_or(decision, |report| Decision::completed().with_action(report))
    }
}

ccl_sdk::export!(behavior: ReportBody);

#[test]
fn completes_with_the_report_and_fails_without_a_body() {
    let mut scene = ccl_sdk::testing::Scene::new();
    assert_eq!(scene.decide(&mut ReportBody).reason.as_deref(), Some("no_body_in_view"));
    let decision = scene.body(4, 300.0, 200.0).decide(&mut ReportBody);
    assert_eq!(decision, Decision::completed().with_action(ccl_sdk::Action::report()));
}
