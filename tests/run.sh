#!/usr/bin/env bash
# Installs what the tests need, and runs them all.
set -euo pipefail
cd "$(dirname "$0")/.."
source tests/setup.sh

status=0
cargo test --workspace --locked --no-fail-fast || status=1
for packages in --workspace --package=ccl-sdk; do
    (cd examples-modules && cargo test $packages --locked --no-fail-fast) || status=1
done
npm test || status=1
npm run test:page || status=1
npm run test:packages || status=1
exit $status
