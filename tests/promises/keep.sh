#!/usr/bin/env bash
# Usage: keep.sh CCL. Has a release's executable store one of everything, and keeps that as
# released/VERSION.tar.xz, which every later ccl must open. Run it once for each release.
set -euo pipefail
ccl=$(realpath "$1")
cd "$(dirname "$0")/../.."
source tests/setup.sh
archive=$PWD/tests/promises/released/$("$ccl" --version | grep -o '[0-9][0-9.]*' | head -1).tar.xz
[[ ! -e $archive ]] || { echo "$archive is released, and never changes." >&2; exit 1; }

export CARGO_TARGET_DIR=$PWD/target/tmp/kept CLAWCLAW_CACHE_DIR=$PWD/target/tmp/compiled
export PATH=${CCL_GUEST_TOOLCHAIN:+$CCL_GUEST_TOOLCHAIN/bin:}$PATH RUSTFLAGS=
for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/; do
    RUSTFLAGS+=" --remap-path-prefix=$registry="
done
cd "$(mktemp -d)"
export CLAWCLAW_WORKSPACE_DIR=$PWD/.clawclaw
field() { node -p "JSON.parse(fs.readFileSync(0)).$1"; }

for language in rust ts js; do
    for kind in behavior perception trigger; do
        "$ccl" module new "projects/$language-$kind" --kind $kind --lang $language
        "$ccl" module build "projects/$language-$kind" --install
    done
done

"$ccl" module new projects/sleuth --from sleuth
"$ccl" module build projects/sleuth --install

"$ccl" config set hub.sources '["../hub"]'
"$ccl" module new kept --kind behavior --lang rust
for version in 0.1.0 0.2.0; do
    sed -i -E "s|^id = .*|id = \"tide/kept\"|; s|^version = .*|version = \"$version\"|" kept/ccl-module.toml
    "$ccl" hub publish "$("$ccl" module build kept --json | field path)" --index hub
    "$ccl" hub install tide/kept@$version
done
"$ccl" hub install ccl/body-seen
"$ccl" trigger enable body-seen
"$ccl" perception disable ts-perception
"$ccl" perception disable js-perception
"$ccl" persona use "$("$ccl" persona list | field 'personas[0].name')"
echo '三号说谎了。' >"$("$ccl" memory path | field path)"

"$ccl" behavior fallback set autoplay
CLAWCLAW_ARENA_SPEED=100 "$ccl" start match
"$ccl" arena run --record headless
mv headless/*.cclrec headless.cclrec

# A model that passes every turn, so that there are replies to keep.
coproc MODEL {
    exec node -e '
        const reply = JSON.stringify({ choices: [{ message: { role: "assistant", content: "skip" }, finish_reason: "stop" }] });
        const server = http.createServer((request, response) => request.resume().on("end", () => response.setHeader("content-type", "application/json").end(reply)));
        server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));'
}
read -r port <&"${MODEL[0]}"
printf '\n[agents.kept]\nendpoint = "http://127.0.0.1:%s/v1"\nmodel = "kept"\ntools = false\n' "$port" >>.clawclaw/config.toml
"$ccl" arena run --seat agent:kept --games 2
kill "$MODEL_PID"

"$ccl" start training dummy &
until "$ccl" behavior start tide/kept --layer long; do sleep 1; done
kill -9 $!

mkdir printed
"$ccl" events --since 0 >printed/events.json
"$ccl" hub installed >printed/installed.json
"$ccl" account settlement >printed/settlement.json
"$ccl" review --game 1 --json >printed/review.json
"$ccl" data export --game 1 --out printed/game.jsonl

# The archive should not tell where it was made.
sed -i "s|$CLAWCLAW_WORKSPACE_DIR/||g" .clawclaw/ccl/accounts/*/loadout.json printed/installed.json
sed -i "s|$PWD|{home}|g" .clawclaw/ccl/local-modules.json

XZ_OPT=-9 tar -cJf "$archive" --owner=0 --group=0 --numeric-owner --exclude={node_modules,.ccl,'*lock*','*.log','owner.*','projects/*.wasm'} \
    .clawclaw headless.cclrec hub printed projects
