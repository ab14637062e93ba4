#!/usr/bin/env bash
# Cargo runs this in place of rustc for ccl's own crates, so that dependencies need no second build.
[[ " $* " == *" build_script_build "* ]] && exec "$@"
exec "$@" -Copt-level=1 -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table
