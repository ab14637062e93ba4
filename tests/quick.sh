#!/usr/bin/env bash
# The tests to run while you work: each crate's own, and the suites that need no toolchain or browser.
set -euo pipefail
cd "$(dirname "$0")/.."

# With `--workspace`, cargo uses the features and the build that tests/run.sh does.
cargo test --workspace --locked --lib --test app --test arena --test mailbox --test wire --test compare "$@"
