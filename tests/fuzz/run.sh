#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET…]. Fuzzes each target in turn with libFuzzer, on stable Rust.
# What it finds lands in target/fuzz/TARGET/. Once mended, a finding belongs in tests/fuzz/findings/TARGET/.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=$1
shift
[[ $# -gt 0 ]] || set -- manifest wire socket index bundle recording module speech

cargo test --workspace --test resilience --no-run
RUSTC_WORKSPACE_WRAPPER=$PWD/tests/fuzz/instrument.sh cargo build --workspace --example fuzz --features ccl-fuzz/libfuzzer
for target in "$@"; do
    mkdir -p "target/fuzz/$target/corpus"
    export CCL_FUZZ_TARGET=$target
    fuzz=(target/debug/examples/fuzz "target/fuzz/$target/corpus" -timeout=25 -max_len=131072 -artifact_prefix="target/fuzz/$target/")
    # Most inputs skip the database while the fuzzer explores. Then each one that it kept goes the whole way.
    CCL_FUZZ_EXPLORE=1 "${fuzz[@]}" -max_total_time="$seconds" -entropic_scale_per_exec_time=1
    "${fuzz[@]}" -runs=0
done
