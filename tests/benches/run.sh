#!/usr/bin/env bash
# Builds the peers, and runs the benchmarks: all of them, or the parts that are named.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/setup.sh
need g++ g++
need make make
[[ -x /usr/bin/time ]] || need gnu-time time

if [[ $# == 0 || " $* " == *" peers "* ]]; then
    cargo bench --bench speed --no-run
    built=$PWD/target/tmp/peers
    mkdir -p "$built"
    (
        cd tests/peers
        cargo build --release --locked --package extism-host
        # isolated-vm is compiled against the headers that come with Node.
        [[ node/node_modules/.package-lock.json -nt node/package-lock.json ]] ||
            npm_config_nodedir=$(node -p 'path.resolve(process.execPath, "../..")') npm ci --prefix node --no-audit --no-fund
        PATH=${CCL_GUEST_TOOLCHAIN:+$CCL_GUEST_TOOLCHAIN/bin:}$PATH
        cargo build --release --locked --package extism-guest --target wasm32-unknown-unknown
        cp target/release/extism-host target/wasm32-unknown-unknown/release/extism_guest.wasm "$built"
        for module in ccl-rust ccl-js; do
            ../../target/release/ccl --workspace-dir "$built" module build $module --json >"$built/$module.json"
        done
    )
fi
if [[ -z ${CCL_BASELINE:-} && ($# == 0 || " $* " =~ \ (javascript|games|answers)\ ) ]]; then
    source=$PWD/target/tmp/ccl-0.8.0
    export CCL_BASELINE=$source/target/release/ccl
    if [[ ! -x $CCL_BASELINE ]]; then
        mkdir -p "$source"
        git archive 0651101 | tar -x -C "$source"
        cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir "$source/target" --package ccl-cli
    fi
fi
ulimit -n 8192
cargo bench --bench speed -- "$@"
