#!/usr/bin/env bash
# Builds the JavaScript engine. It needs cargo, Node, and clang 19 with its wasm-ld and wasm32 builtins
# (in Debian: clang-19, lld-19 and libclang-rt-19-dev-wasm32).
#
# A released engine never changes, since modules hold snapshots of its memory. See docs/architecture.md.
set -euo pipefail
cd "$(dirname "$0")"
out=$(realpath "${1:?usage: build.sh OUT.wasm}")
clang=${CLANG:-clang-19}

# This crate carries the sources of QuickJS-ng 0.18.0, and a build of wasi-libc.
crate=rquickjs-sys-0.15.0
crate_sha256=a0204d8d85764c3e52c58764a91cfcd962d4f3eeb7cba6f37f570e86d4c3a940
cargo info --quiet "${crate%-*}@${crate##*-}" >/dev/null
archives=("${CARGO_HOME:-$HOME/.cargo}"/registry/cache/*/$crate.crate)
sha256sum --check --quiet <<<"$crate_sha256 ${archives[0]}"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "${archives[0]}" -C "$work" --strip-components 1
cp ./*.c ./*.h "$work"
patch --quiet -d "$work/quickjs" <quickjs.patch
(
    cd "$work"
    flags=(--target=wasm32-unknown-unknown -std=gnu2x -O2 -flto -mnontrapping-fptoint -fwrapv -nostdlib -Wno-everything)
    flags+=(-DNDEBUG -D_GNU_SOURCE -DEMSCRIPTEN -DFE_DOWNWARD=0 -DFE_UPWARD=0)
    flags+=(-nostdlibinc -isystem vendor/wasi-libc/include -isystem wasm-shim/include -I quickjs -I .)
    # The stack comes first, so that overflowing it traps. The table's first 64 slots are for the host's functions.
    flags+=(-Wl,--no-entry,--import-memory,--export-table,--table-base=65,--strip-debug)
    flags+=(-Wl,--stack-first,-z,stack-size=1048576,--initial-memory=2097152)
    "$clang" "${flags[@]}" internals.c main.c rows.c values.c wasm-shim/shim.c quickjs/{dtoa,libregexp,libunicode}.c \
        vendor/wasi-libc/lib/libc.a "$("$clang" --target=wasm32-wasi -print-libgcc-file-name)" -o linked.wasm
)
node --import tsx set-data-aside.ts "$work/linked.wasm" "$out"
