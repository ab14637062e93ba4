# Builds and tests the packages of every target, and keeps them as artifacts. It publishes nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        # Linux builds on Debian 12, since an executable needs a glibc as new as its builder's.
        include:
          - target: x86_64-unknown-linux-gnu
            runner: ubuntu-24.04
            container: rust:1.95-bookworm
          - target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            container: rust:1.95-bookworm
          - target: x86_64-apple-darwin
            runner: macos-15-intel
          - target: aarch64-apple-darwin
            runner: macos-15
          - target: x86_64-pc-windows-msvc
            runner: windows-2025
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: 1.95.0
      # So that players need no Visual C++ Redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CCL_PACKAGES_DIR: target/packages
      CCL_PROGRAM: target/${{ matrix.target }}/release/ccl${{ contains(matrix.target, 'windows') && '.exe' || '' }}
      CCL_EXCHANGE_DIR: target/exchange
    steps:
      # The executable carries text files, which must be the same on every system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --no-audit --no-fund
      - name: Check the tag against Cargo.toml
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo build --release --locked --target "$TARGET"
      - run: npx tsx packaging/pack.ts "target/$TARGET/release" "$TARGET" "$CCL_PACKAGES_DIR"
      - name: Test the packages
        run: node --import tsx --test tests/packages/packages.test.ts
      - name: Test the launcher's signals
        if: runner.os != 'Windows'
        run: node --import tsx --test tests/packages/launcher.test.ts
      - name: Play, and make recordings and a shard for the other systems
        run: node --import tsx --test --test-concurrency=1 tests/windows/play.test.ts tests/windows/send.test.ts
      - uses: actions/upload-artifact@v6
        with:
          name: exchange-${{ matrix.target }}
          path: ${{ env.CCL_EXCHANGE_DIR }}
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: ${{ env.CCL_PACKAGES_DIR }}
          if-no-files-found: error

  exchange:
    name: exchange on ${{ matrix.runner }}
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, built: x86_64-unknown-linux-gnu, program: ccl }
          - { runner: macos-15, built: aarch64-apple-darwin, program: ccl }
          - { runner: windows-2025, built: x86_64-pc-windows-msvc, program: ccl.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      CCL_PROGRAM: target/unpacked/${{ matrix.program }}
      CCL_EXCHANGE_DIR: target/exchange
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --no-audit --no-fund
      - uses: actions/download-artifact@v6
        with:
          name: ${{ matrix.built }}
          path: target/packages
      - uses: actions/download-artifact@v6
        with:
          pattern: exchange-*
          merge-multiple: true
          path: ${{ env.CCL_EXCHANGE_DIR }}
      - run: mkdir target/unpacked && tar -xzf target/packages/ccl-*.tar.gz --strip-components 1 -C target/unpacked
      - run: node --import tsx --test tests/windows/receive.test.ts
