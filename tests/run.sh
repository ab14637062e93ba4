#!/usr/bin/env bash
# Installs what the tests need, and runs them all.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/setup.sh

status=0
for workspace in . sdk-rust examples-modules; do
    (cd "$workspace" && cargo test --workspace --locked --no-fail-fast) || status=1
done
npm test || status=1
exit $status
