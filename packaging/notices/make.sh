#!/usr/bin/env bash
# Writes THIRD-PARTY-NOTICES.txt with cargo-about. Run it when a dependency changes; a test fails until you do.
set -euo pipefail
cd "$(dirname "$0")/../.."
here=packaging/notices
cargo about --version >/dev/null 2>&1 || cargo install --locked --features cli cargo-about@0.9.3

# Usage: notices MANIFEST TARGET...
notices() {
    local manifest=$1
    shift
    cargo fetch --locked --quiet --manifest-path "$manifest"
    cargo about generate --frozen --fail --config $here/about.toml --manifest-path "$manifest" "${@/#/--target=}" \
        $here/template.hbs | tr -d '\r'
}

mapfile -t targets < <(sed -n 's/.*- target: //p' .github/workflows/release.yml)
text=$(
    echo "ccl holds the work of others: Rust's standard library (MIT or Apache-2.0), SQLite (public domain), the"
    echo "JavaScript engine of ENGINE-NOTICE.txt, and the crates below. cargo-about listed them."
    printf '\nIN THE EXECUTABLES\n'
    notices host/cli/Cargo.toml "${targets[@]}" || exit
    printf '\nIN THE STARTER MODULES\n'
    notices examples-modules/autoplay/Cargo.toml wasm32-unknown-unknown
)
echo "$text" >$here/THIRD-PARTY-NOTICES.txt
