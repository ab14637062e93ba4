//! The targets under libFuzzer. `tests/fuzz/run.sh` builds and runs it.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use ccl_fuzz::{Rig, TARGETS, Target};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("CCL_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("CCL_FUZZ_TARGET names a target")
});
static RIG: LazyLock<Rig> = LazyLock::new(|| {
    let mut rig = Rig::new("target/debug/ccl".into(), "target/tmp/compiled".into());
    if env::var_os("CCL_FUZZ_EXPLORE").is_some() {
        rig.inputs_per_database = 32;
    }
    rig
});

fuzz_target!(
    init: {
        for (number, sample) in (TARGET.samples)(&RIG).iter().enumerate() {
            fs::write(format!("target/fuzz/{}/corpus/{number}", TARGET.name), sample).expect("the corpus has a folder");
        }
    },
    |input: &[u8]| {
        (TARGET.run)(&RIG, input);
    }
);

fuzz_mutator!(|buffer: &mut [u8], size: usize, most_size: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    if rng.usize(..3) == 0 {
        return fuzzer_mutate(buffer, size, most_size);
    }
    let changed = ccl_fuzz::mutate(&buffer[..size], &mut rng);
    let size = changed.len().min(most_size);
    buffer[..size].copy_from_slice(&changed[..size]);
    size
});
