//! HTTPS, and registries that want a login.

use std::process::Command;
use std::sync::{Arc, Mutex};

use ccl_test_support::proxies::{HOST, Proxy, behind_proxy};
use ccl_test_support::{Home, Ran, home};
use serde_json::json;

use crate::people::{Author, scout, text};
use crate::registries::{ALICE_LOGIN, public_registry};
use crate::servers::{registry, scripted, tls_web_server};

/// `alice:secret`, as a scripted server reads it.
const BASIC_LOGIN: &str = "authorization: basic ywxpy2u6c2vjcmv0";

fn as_alice(home: Home, registry: &str) -> Home {
    let home = home.with("CLAWCLAW_OCI_REGISTRY", registry);
    home.with("CLAWCLAW_OCI_USERNAME", "alice").with("CLAWCLAW_OCI_PASSWORD", "secret")
}

#[test]
fn an_index_and_a_private_registry_work_over_https_through_squid() {
    let (host, squid) = (home!(), Proxy::squid(""));
    let request = format!(
        "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN={HOST} \
         -addext subjectAltName=DNS:{HOST} -addext basicConstraints=CA:FALSE"
    );
    assert_eq!(
        Ran::of(Command::new("openssl").args(request.split(' ')).current_dir(host.path())).status,
        Some(0)
    );
    let [certificate, key] = ["certificate.pem", "key.pem"].map(|name| host.path().join(name));
    let logins = host.write("htpasswd", ALICE_LOGIN);
    let settings = format!(
        "  tls: {{certificate: {certificate:?}, key: {key:?}}}\nauth: {{htpasswd: {{realm: test, path: {logins:?}}}}}"
    );
    let ((_registry, registry), (_web, web)) =
        (registry(host.path(), &settings), tls_web_server(host.path()));
    let (registry, web) = (behind_proxy(&registry), behind_proxy(&web));
    let proxied = || home!().with("HTTPS_PROXY", &squid.url);
    let trusting = |home: Home| home.with("SSL_CERT_FILE", &certificate.to_string_lossy());

    let author = as_alice(trusting(proxied()), &registry);
    author.write("module.wasm", scout("1.0.0", &[]));
    let (index, repository) = (host.path().join("hub"), format!("{registry}/alice/scout"));
    author.json(&[
        "hub",
        "publish",
        "module.wasm",
        "--index",
        &index.to_string_lossy(),
        "--oci",
        &repository,
    ]);

    let (player, install) = (proxied(), ["hub", "install", "alice/scout"]);
    player.json(&["config", "set", "hub.sources", &json!([format!("https://{web}/hub")]).to_string()]);
    assert!(text(&player.error(&install)["message"]).contains("certificate"));
    let player = trusting(player);
    assert!(text(&player.error(&install)["hint"]).contains("CLAWCLAW_OCI_REGISTRY"));
    let player = as_alice(player, &registry).with("CLAWCLAW_OCI_PASSWORD", "wrong");
    assert!(text(&player.error(&install)["message"]).contains("refused the login"));
    let player = as_alice(player, &format!("https://{registry}/"));
    assert_eq!(player.json(&install)["version"], "1.0.0");
    [web, registry].iter().for_each(|address| squid.wait_for_log(&format!("CONNECT {address}")));
}

#[test]
fn a_login_goes_only_to_its_registry_and_that_registrys_token_service() {
    let (module, seen_by_other) = (scout("1.0.0", &[]), Arc::new(Mutex::new(String::new())));
    let other = scripted({
        let (module, seen) = (module.clone(), seen_by_other.clone());
        move |it| {
            seen.lock().expect("no holder panics").push_str(&it.headers);
            public_registry(it, &module)
        }
    });
    let tokens = scripted(|it| match it.headers.contains(BASIC_LOGIN) {
        true => it.send(r#"{"access_token":"anybody"}"#),
        false => it.begin("401 No"),
    });
    let own = scripted({
        let other = other.clone();
        move |it| match (it.headers.contains("authorization: bearer"), it.path.contains("/moved/")) {
            (false, _) => {
                it.begin(&format!("401 No\r\nWWW-Authenticate: Bearer realm=\"http://{tokens}/token\""))
            }
            (true, false) => public_registry(it, &module),
            (true, true) => it.begin(&format!("307 Moved\r\nLocation: http://{other}{}", it.path)),
        }
    });
    let moved = scripted({
        let other = other.clone();
        move |it| it.begin(&format!("307 Moved\r\nLocation: http://{other}{}", it.path))
    });
    let install = |named: &str, reference: String| {
        as_alice(home!(), named).run(&["hub", "install", &format!("oci://{reference}")]).status
    };
    let take_seen = || std::mem::take(&mut *seen_by_other.lock().unwrap());

    assert_eq!(install(&own, format!("{own}/plain")), Some(0));
    assert_eq!(install("", format!("{own}/plain")), Some(1));

    assert_eq!(install(&own, format!("{other}/plain")), Some(0));
    let seen = take_seen();
    assert!(seen.contains("/token?") && !seen.contains("authorization: basic"), "{seen}");

    for (named, repository) in [(&own, "moved"), (&moved, "plain")] {
        assert_eq!(install(named, format!("{named}/{repository}")), Some(1));
        let seen = take_seen();
        assert!(seen.contains("/manifests/") && !seen.contains("authorization"), "{seen}");
    }

    let author = Author(as_alice(home!(), &own));
    author.0.write("module.wasm", scout("1.0.0", &[]));
    author.0.error(&["hub", "publish", "module.wasm", "--index", "hub", "--oci", &format!("{other}/scout")]);
    let seen = take_seen();
    assert!(seen.contains("/token?") && !seen.contains("authorization: basic"), "{seen}");
}
