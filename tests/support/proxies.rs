//! Real proxies on loopback. Only they know the name [`HOST`], so whatever reaches it has gone through one.

use std::fs::{self, File, Permissions};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::eventually;

pub const HOST: &str = "proxied.test";

/// It ends with its test.
pub struct Proxy {
    pub url: String,
    child: Child,
    folder: TempDir,
}

impl Proxy {
    /// `rules` come before the one that allows [`HOST`].
    pub fn squid(rules: &str) -> Self {
        Self::start("http", |folder, port| {
            let (config, folder) = (folder.join("squid.conf"), folder.display());
            let settings = format!(
                "http_port 127.0.0.1:{port}\nvisible_hostname squid.test\nhosts_file {folder}/hosts\n\
                 access_log stdio:{folder}/log\ncache_log {folder}/log\npid_filename none\npinger_enable off\n\
                 cache deny all\nshutdown_lifetime 0 seconds\n{rules}\n\
                 acl ours dstdomain -n {HOST}\nhttp_access allow ours\nhttp_access deny all\n"
            );
            fs::write(&config, settings).expect("the config can be written");
            let mut squid = Command::new("squid");
            squid.args(["-N", "-n", &format!("ccl{port}"), "-f"]).arg(config);
            squid
        })
    }

    /// It wants a login, which is in its URL.
    pub fn socks() -> Self {
        let mut proxy = Self::start("socks5", |folder, port| {
            let mut socks = Command::new("microsocks");
            socks.args(["-i", "127.0.0.1", "-p", &port.to_string(), "-u", "player", "-P", "p@ss"]);
            socks.env("LD_PRELOAD", "libnss_wrapper.so").env("NSS_WRAPPER_HOSTS", folder.join("hosts"));
            socks
        });
        proxy.url = proxy.url.replace("://", "://player:p%40ss@");
        proxy
    }

    fn start(scheme: &str, command: impl FnOnce(&Path, u16) -> Command) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        fs::write(folder.path().join("hosts"), format!("127.0.0.1 {HOST}\n")).expect("it can be written");
        let log = File::options().create(true).append(true).open(folder.path().join("log")).expect("a log");
        // If root starts Squid, it goes on as another user.
        fs::set_permissions(folder.path(), Permissions::from_mode(0o755)).expect("it is ours");
        log.set_permissions(Permissions::from_mode(0o666)).expect("it is ours");
        let address =
            TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr()).expect("a port is free");
        let child = command(folder.path(), address.port()).stdin(Stdio::null()).stderr(log).spawn();
        let mut proxy =
            Self { url: format!("{scheme}://{address}"), child: child.expect("the proxy starts"), folder };
        eventually("the proxy", || {
            assert!(proxy.child.try_wait().is_ok_and(|status| status.is_none()), "it ended: {}", proxy.log());
            TcpStream::connect(address).ok()
        });
        proxy
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).expect("the log can be read")
    }

    #[track_caller]
    pub fn wait_for_log(&self, words: &str) {
        eventually(words, || self.log().contains(words).then_some(()));
    }
}

impl Drop for Proxy {
    /// With SIGTERM, so that Squid frees its shared memory.
    fn drop(&mut self) {
        let kill = Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status();
        kill.and_then(|_| self.child.wait()).expect("it is our child");
    }
}

/// An address on loopback, by the name that only a proxy knows.
pub fn behind_proxy(address: &str) -> String {
    address.replace("127.0.0.1", HOST)
}
