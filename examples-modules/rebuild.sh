#!/usr/bin/env bash
# Rebuilds built/*.wasm, which the ccl binary carries, the bot's test opponents, and the list of sources that they came from.
# It needs Rust with the wasm32-unknown-unknown target: rustup's, or the one in $CCL_GUEST_TOOLCHAIN.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

# The SDK is copied into new projects, so it carries the WIT.
if ! diff -r wit sdk-rust/wit >/dev/null; then
    rm -rf sdk-rust/wit
    cp -R wit sdk-rust/wit
fi

(
    cd examples-modules
    PATH=${CCL_GUEST_TOOLCHAIN:+$CCL_GUEST_TOOLCHAIN/bin:}$PATH
    cargo fetch --quiet
    # No starter recurses, so Rust's stack of 1 MiB would be most of each one's memory.
    flags=(-Clink-arg=-z -Clink-arg=stack-size=65536)
    # Panic messages hold source paths, and those must not depend on the machine.
    flags+=("--remap-path-prefix=$root/=")
    for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/; do
        flags+=("--remap-path-prefix=$registry=")
    done
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
        CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_LINKER=wasm-component-ld \
        cargo build --release --target wasm32-unknown-unknown --target-dir target
)

# With the whole workspace selected, it shares its dependencies with the tests.
cargo build --workspace --example embed

embed=${CARGO_TARGET_DIR:-target}/debug/examples/embed
components=examples-modules/target/wasm32-unknown-unknown/release
built=examples-modules/built
staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
sources=(examples-modules/{Cargo.toml,Cargo.lock,rebuild.sh} sdk-rust/{Cargo.toml,src,wit} wit)
sources+=(examples-modules/bot/{Cargo.toml,src} tests/opponents/{tricks,debate-0.8.0.toml})
for manifest in examples-modules/*/ccl-module.toml; do
    folder=$(dirname "$manifest")
    name=$(basename "$folder")
    [[ -f $folder/Cargo.toml ]] || continue
    "$embed" "$components/${name//-/_}.wasm" "$manifest" "$staged/$name.wasm"
    sources+=("$folder"/{Cargo.toml,ccl-module.toml,src})
done

# The modules that the bot is measured against.
opponents=tests/opponents
"$embed" "$components/tricks.wasm" $opponents/tricks/ccl-module.toml $opponents/tricks.wasm
"$embed" $opponents/autoplay-0.8.0.wasm $opponents/debate-0.8.0.toml $opponents/debate-0.8.0.wasm

mkdir -p "$built"
rm -f "$built"/*.wasm
cp "$staged"/*.wasm "$built"
# macOS has shasum in place of sha256sum.
checksum=$(command -v sha256sum || echo "shasum -a 256")
find "${sources[@]}" -type f | LC_ALL=C sort | xargs $checksum >"$built/sources.sha256"
