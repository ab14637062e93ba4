//! A short, seeded run of each fuzz target, and every finding of the long runs.

use std::sync::LazyLock;
use std::{fs, thread};

use ccl_fuzz::{Rig, TARGETS, Target, mutate};
use ccl_test_support::repository;

const CHANGED_INPUTS: usize = 150;

static RIG: LazyLock<Rig> = LazyLock::new(|| {
    Rig::new(env!("CARGO_BIN_EXE_ccl").into(), concat!(env!("CARGO_TARGET_TMPDIR"), "/compiled").into())
});

fn for_each_target(test: fn(&Target)) {
    for target in &TARGETS {
        let thread =
            thread::Builder::new().name(target.name.into()).stack_size(ccl_sandbox::THREAD_STACK_BYTES);
        thread.spawn(move || test(target)).unwrap().join().unwrap();
    }
}

#[test]
fn each_target_takes_its_samples_and_outlives_changes_to_them() {
    for_each_target(|target| {
        let (mut inputs, mut rng) = ((target.samples)(&RIG), fastrand::Rng::with_seed(1));
        assert!(inputs.iter().all(|sample| (target.run)(&RIG, sample)));
        for _ in 0..CHANGED_INPUTS {
            let changed = mutate(&inputs[rng.usize(..inputs.len())], &mut rng);
            inputs.extend((target.run)(&RIG, &changed).then_some(changed));
        }
    });
}

#[test]
fn what_the_fuzzer_found_stays_mended() {
    // A finding in a misnamed folder would never be run.
    for folder in fs::read_dir(repository().join("tests/fuzz/findings")).unwrap() {
        let name = folder.unwrap().file_name();
        assert!(TARGETS.iter().any(|target| name == target.name), "{name:?} is no target");
    }
    for_each_target(|target| {
        let findings = fs::read_dir(repository().join("tests/fuzz/findings").join(target.name));
        for finding in findings.into_iter().flatten() {
            (target.run)(&RIG, &fs::read(finding.unwrap().path()).unwrap());
        }
    });
}
