#!/usr/bin/env bash
# Installs the last commit with `cargo install --git`, and checks it as the packages are checked.
# It is a release build, so CI leaves it out.
set -euo pipefail
cd "$(dirname "$0")/../.."
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
url=$(node -p 'url.pathToFileURL(".").href')
# The benchmarks' peers have an executable too, so cargo needs the package's name.
# Cargo takes a git checkout as unchanging: given a used target folder, it would install an older build.
cargo install --locked --git "$url" --rev "$(git rev-parse HEAD)" --root "$root" --target-dir "$root/build" ccl-cli
CCL_BIN_DIR=$root/bin node --import tsx --test tests/packages/from-git.ts
