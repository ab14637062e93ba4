# Sourced from the repository's root. Installs whatever the tests need and the machine lacks.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/ccl

# Usage: need COMMAND DEBIAN_PACKAGE
need() {
    command -v "$1" >/dev/null && return
    if ! command -v apt-get >/dev/null; then
        echo "The tests need \`$1\`. Install it, then run this again." >&2
        exit 1
    fi
    local as_root=()
    [[ $(id -u) == 0 ]] || as_root=(sudo)
    [[ -n ${has_package_lists:-} ]] || "${as_root[@]}" apt-get update -qq
    has_package_lists=yes
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2"
}

need npm npm
need chromium chromium
need parallel parallel
need python3 python3
need xz xz-utils
need docker-registry docker-registry
export PATH=$PATH:/usr/sbin:/sbin
need curl curl
need openssl openssl
need nginx nginx-light
need squid squid
need microsocks microsocks
[[ $(ldconfig -p) == *libnss_wrapper* ]] || need libnss-wrapper libnss-wrapper

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund

export CCL_TEST_PYTHON=$tools/python/bin/python
if ! cmp -s tests/requirements.txt "$tools/python/requirements.txt"; then
    # Debian keeps the venv module's pip in a package of its own, which has no command.
    python3 -c 'import ensurepip' 2>/dev/null || need python3-venv python3-venv
    python3 -m venv --clear "$tools/python" &&
        "$CCL_TEST_PYTHON" -m pip install -q --disable-pip-version-check -r tests/requirements.txt &&
        cp tests/requirements.txt "$tools/python/"
fi

# Modules in Rust need the WebAssembly target. Where rustup cannot fetch it, conda-forge has one.
has_wasm_target() { [[ -d $(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown ]]; }
if [[ -z ${CCL_GUEST_TOOLCHAIN:-} ]] && ! has_wasm_target; then
    if [[ -x $tools/guest-rust/bin/cargo ]] || ! rustup target add wasm32-unknown-unknown; then
        need micromamba micromamba
        export CCL_GUEST_TOOLCHAIN=$tools/guest-rust
        [[ -x $CCL_GUEST_TOOLCHAIN/bin/cargo ]] || micromamba create -y -q -p "$CCL_GUEST_TOOLCHAIN" \
            -c conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
    fi
fi
