//! `oci://` references.

use std::fs;
use std::path::Path;
use std::time::Duration;

use ccl_manifest::sha256_hex;
use serde_json::{Value, json};

use crate::people::{Author, Player, read_json, scout, text};
use crate::servers::{Exchange, registry, scripted};

/// The password is `secret`.
pub const ALICE_LOGIN: &str = "alice:$2b$04$sVdYtiOzPFgmtg7JIlnueulp3p0GKLUX.pCCvWGV9v88Kv97SZw9W";

fn stored_blob(folder: &Path, digest: &str) -> Value {
    let hex = digest.rsplit(':').next().expect("a digest has a last part");
    read_json(&folder.join(format!("registry/docker/registry/v2/blobs/sha256/{}/{hex}/data", &hex[..2])))
}

#[test]
fn a_pushed_module_has_the_standard_layout_and_carries_its_signature() {
    let author = Author::new();
    let (_registry, address) = registry(author.0.path(), "");
    let repository = format!("oci://{address}/alice/scout");
    let published = author.publish_with(scout("1.0.0", &[]), &["--oci", &repository]);

    let manifest = stored_blob(author.0.path(), text(&published["location"]));
    let digest = format!("sha256:{}", text(&published["sha256"]));
    assert_eq!(manifest["config"]["mediaType"], "application/vnd.wasm.config.v0+json");
    let [layer] = &manifest["layers"].as_array().unwrap()[..] else { panic!("{manifest}") };
    assert_eq!((text(&layer["mediaType"]), text(&layer["digest"])), ("application/wasm", &*digest));
    let config = stored_blob(author.0.path(), text(&manifest["config"]["digest"]));
    assert_eq!((&config["architecture"], &config["layerDigests"]), (&json!("wasm"), &json!([digest])));
    assert!(config["component"]["imports"].to_string().contains("clawclaw:game/"), "{config}");

    let player = Player::offline();
    let installed = player.json(&["hub", "install", &format!("{repository}:1.0.0")]);
    assert_eq!(installed["publisher_key"], published["publisher_key"]);
    Author::new().publish_with(scout("1.0.1", &[]), &["--oci", &format!("{repository}:1.0.0")]);
    assert_eq!(
        player.error(&["hub", "install", &format!("{repository}:1.0.0")])["code"],
        "PUBLISHER_CHANGED"
    );
    let borrowed = crate::people::release(
        &ccl_test_support::guest::Guest::behavior("other"),
        "alice/other",
        "1.0.0",
        |_| (),
    );
    let borrowed =
        Author::new().publish_with(borrowed, &["--oci", &format!("oci://{address}/mallory/other")]);
    let error = author.player().error(&["hub", "install", text(&borrowed["location"])]);
    assert_eq!(error["code"], "PUBLISHER_CHANGED");
    // The index names a digest, which the moved tag does not change.
    assert_eq!(author.player().json(&["hub", "install", "scout"])["version"], "1.0.0");
}

#[test]
fn a_push_logs_in_and_one_that_fails_leaves_the_index_alone() {
    let author = Author::new();
    let logins = author.0.write("htpasswd", ALICE_LOGIN);
    let (_registry, address) =
        registry(author.0.path(), &format!("auth: {{htpasswd: {{realm: test, path: {logins:?}}}}}"));
    author.0.write("module.wasm", scout("1.0.0", &[]));
    let publish =
        ["hub", "publish", "module.wasm", "--index", "hub", "--oci", &format!("{address}/alice/scout")];
    assert_eq!(author.0.error(&publish)["code"], "OCI_PUSH_FAILED");
    assert!(!author.index().join("index.json").exists());

    let author =
        Author(author.0.with("CLAWCLAW_OCI_USERNAME", "alice").with("CLAWCLAW_OCI_PASSWORD", "secret"));
    author.0.json(&publish);
    assert!(!fs::read_to_string(author.index().join("index.json")).unwrap().contains("secret\""));
    assert!(text(&author.player().error(&["hub", "install", "scout"])["message"]).contains("wants a login"));
}

/// As the public registries are: anybody gets a token, and needs one.
pub fn public_registry(it: &mut Exchange, module: &[u8]) -> std::io::Result<()> {
    let part = |kind: &str| json!({"mediaType": kind, "digest": format!("sha256:{}", sha256_hex(module)), "size": 1});
    let manifest = |layer| json!({"schemaVersion": 2, "config": part("application/vnd.wasm.config.v0+json"), "layers": [part(layer)]});
    let host = it.headers.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default().to_owned();
    let parts: Vec<_> = it.path.split('/').collect();
    match parts[1..] {
        [token] if token.contains("%3Apull&service=test") => it.send(r#"{"token":"anybody"}"#),
        _ if !it.headers.contains("authorization: bearer anybody") => it.begin(&format!(
            "401 No\r\nWWW-Authenticate: Bearer realm=\"http://{host}/token\",service=\"test\""
        )),
        [_, "endless-manifest", ..] | [_, "endless-layer", "blobs", _] => it.flow(1 << 20, Duration::ZERO),
        [_, "image", ..] => it.send(manifest("application/vnd.oci.image.layer.v1.tar").to_string()),
        [_, _, "manifests", _] => it.send(manifest("application/wasm").to_string()),
        [_, "changed", ..] => it.send([module, b"!"].concat()),
        _ => it.send(module),
    }
}

#[test]
fn a_public_registrys_module_installs_as_unsigned_unless_the_registry_misbehaves() {
    let module = scout("1.0.0", &[]);
    let (address, player) = (scripted(move |it| public_registry(it, &module)), Player::offline());
    assert_eq!(player.json(&["hub", "install", &format!("oci://{address}/plain")])["signature"], "unsigned");
    for (repository, code) in [
        ("endless-manifest", "DOWNLOAD_TOO_LARGE"),
        ("endless-layer", "DOWNLOAD_TOO_LARGE"),
        ("image", "OCI_ARTIFACT_INVALID"),
        ("changed", "DIGEST_MISMATCH"),
    ] {
        assert_eq!(player.error(&["hub", "install", &format!("oci://{address}/{repository}")])["code"], code);
    }
}
