#!/usr/bin/env bash
# Builds ccl.exe, runs the checks on it under Wine, and has it exchange recordings and shards with this machine's ccl.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/setup.sh
need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64
need wine wine
[[ -x /usr/lib/wine/wine64 ]] || need wine64 wine64
target=x86_64-pc-windows-gnu
[[ -d $(rustc --print sysroot)/lib/rustlib/$target ]] || rustup target add $target

# With the whole workspace selected, it shares its dependencies with the tests.
cargo build --workspace --locked --all-targets
cargo build --locked --target $target --bin ccl

built=$(realpath "${CARGO_TARGET_DIR:-target}")
export WINEPREFIX=$built/tmp/wine WINEDEBUG=-all LC_ALL=C.UTF-8 CCL_EXCHANGE_DIR
CCL_EXCHANGE_DIR=$(mktemp -d)
trap 'wineserver --kill; rm -rf "$CCL_EXCHANGE_DIR"' EXIT
mkdir -p "$WINEPREFIX"
# Wine's own processes start here, so that none holds a command's output open.
wineserver --persistent
WINEDLLOVERRIDES='mscoree,mshtml=' wineboot --init >/dev/null 2>&1
x86_64-w64-mingw32-gcc -shared tests/windows/bcryptprimitives.c -ladvapi32 \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

on_linux() { CCL_PROGRAM=$built/debug/ccl node --import tsx --test "tests/windows/$1"; }
on_wine() { CCL_PROGRAM=$built/$target/debug/ccl.exe node --import tsx --test "tests/windows/$1"; }
on_wine play.test.ts
on_wine send.test.ts
on_linux send.test.ts
on_wine receive.test.ts
on_linux receive.test.ts
