use super::Step;
use crate::{Decision, Frame, Sleep, Status};

/// Several steps: a tuple of two to eight of any types, or a `Vec` of one type.
pub trait Steps {
    /// The steps, in order.
    fn into_steps(self) -> Vec<Box<dyn Step>>;
}

impl<S: Step + 'static> Steps for Vec<S> {
    fn into_steps(self) -> Vec<Box<dyn Step>> {
        self.into_iter().map(Step::boxed).collect()
    }
}

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Step + 'static, $($rest: Step + 'static),+> Steps for ($first, $($rest),+) {
            #[allow(non_snake_case, reason = "each value is named for its type")]
            fn into_steps(self) -> Vec<Box<dyn Step>> {
                let ($first, $($rest),+) = self;
                vec![$first.boxed(), $($rest.boxed()),+]
            }
        }
        tuples!($($rest)+);
    };
}
tuples!(A B C D E F G H);

/// Runs each step to its end, in order. Fails as soon as one fails, and completes as the last does.
pub fn sequence(steps: impl Steps) -> impl Step {
    let mut steps = steps.into_steps();
    let mut current = 0;
    move |frame: &Frame| {
        let count = steps.len();
        while let Some(step) = steps.get_mut(current) {
            let decision = step.step(frame);
            if decision.status != Status::Completed {
                return decision;
            }
            current += 1;
            if current == count {
                return decision;
            }
            // The next step should see what these Actions did, so it waits a frame.
            if !decision.actions.is_empty() {
                return Decision { actions: decision.actions, ..Decision::running() };
            }
        }
        Decision::completed()
    }
}

/// On every frame, does what the first step that does not fail does, so an earlier step takes over
/// as soon as it can. Fails when all do, with the last one's reason.
pub fn selector(steps: impl Steps) -> impl Step {
    let mut steps = steps.into_steps();
    move |frame: &Frame| {
        let mut retry = Some(Sleep::forever());
        let mut reason = None;
        for step in &mut steps {
            let mut decision = step.step(frame);
            retry = retry.zip(decision.sleep.take()).map(|(earlier, own)| earlier.or(own));
            if decision.status != Status::Failed {
                return Decision { sleep: retry, ..decision };
            }
            reason = decision.reason;
        }
        Decision { status: Status::Failed, reason, sleep: retry, ..Decision::running() }
    }
}

/// Runs a fresh step from `make` each time the last one completes. Fails when one fails.
pub fn repeat<S: Step>(mut make: impl FnMut() -> S) -> impl Step {
    let mut current = None;
    move |frame: &Frame| {
        let decision = current.get_or_insert_with(&mut make).step(frame);
        if !decision.is_running() {
            current = None;
        }
        match decision.status {
            Status::Completed => Decision { actions: decision.actions, ..Decision::running() },
            _ => decision,
        }
    }
}
