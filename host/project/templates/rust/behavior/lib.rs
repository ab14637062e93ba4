use ccl_sdk::steps::{Step, do_tasks, fake_tasks, report_body, selector};
use ccl_sdk::{Behavior, Decision, Frame};

/// As `[inputs]` in ccl-module.toml declares them.
#[derive(serde::Deserialize)]
struct Inputs {
    report: bool,
}

struct Diligent {
    plan: Box<dyn Step>,
}

impl Behavior for Diligent {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        // A selector does the first of its steps that it can. Only lobsters have real tasks.
        let work = selector((do_tasks(), fake_tasks()));
        Self { plan: if inputs.report { selector((report_body(), work)).boxed() } else { work.boxed() } }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        if frame.event("task_completed").is_some() {
            ccl_sdk::info!("finished a task in {}", frame.room());
        }
        self.plan.step(frame)
    }
}

ccl_sdk::export!(behavior: Diligent);

// `cargo test` runs this without a game. `ccl module test` plays real ones, and those in scenarios/.
#[test]
fn reports_a_body() {
    let mut scene = ccl_sdk::testing::Scene::new();
    let mut module = Diligent::start(Inputs { report: true });
    assert_eq!(scene.body(4, 250.0, 200.0).decide(&mut module).actions, [ccl_sdk::Action::report()]);
}
