//! Processes that a test talks to in JSON lines.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, thread};

use ccl_test_support::owner::parse;
use ccl_test_support::{Home, eventually, repository};
use serde_json::{Value, json};

use crate::{list, text};

pub const CHANNEL: &str = env!("CARGO_BIN_EXE_clawclaw-channel");

pub struct Peer {
    child: Child,
    lines: Arc<Mutex<Vec<Value>>>,
    requests: u64,
}

/// A script of clients/. It first prints its `tools`. Then it reads `{name, arguments}`, and prints each
/// `answer` and whatever it is told unasked.
pub struct Host {
    pub peer: Peer,
    pub greeting: Value,
}

#[derive(Clone, Copy)]
pub enum Client {
    Node,
    Python,
}

impl Peer {
    pub fn start(home: &Home, program: impl AsRef<OsStr>, arguments: &[impl AsRef<OsStr>]) -> Self {
        let (sealed, mut command) = (home.command(arguments), Command::new(program));
        command.env_clear().envs(sealed.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.args(arguments).envs(env::var_os("PATH").map(|path| ("PATH", path))).current_dir(home.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it starts");
        let (stdout, lines) = (BufReader::new(child.stdout.take().expect("it is piped")), Arc::default());
        let peer = Self { child, lines: Arc::clone(&lines), requests: 0 };
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).for_each(|line| lines.lock().unwrap().push(parse(&line)));
        });
        peer
    }

    /// An MCP server, with nothing between it and the test.
    pub fn server(home: &Home, program: impl AsRef<OsStr>, arguments: &[&str]) -> Self {
        let mut peer = Self::start(home, program, arguments);
        let agreed = peer.ask("initialize", json!({"protocolVersion": "2025-06-18"}));
        assert_eq!(agreed["result"]["protocolVersion"], "2025-06-18");
        peer.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        peer
    }

    pub fn lines(&self) -> Vec<Value> {
        self.lines.lock().unwrap().clone()
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.child.stdin.as_ref().expect("stdin is open"), "{line}").expect("it reads");
    }

    /// Gives its id.
    pub fn request(&mut self, method: &str, params: Value) -> u64 {
        self.requests += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}));
        self.requests
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.request(method, params);
        self.wait(method, |lines| lines.iter().find(|line| line["id"] == id).cloned())
    }

    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        let response = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        let answer = parse(text(&response["result"]["content"][0]["text"]));
        assert_eq!(response["result"]["isError"], answer.get("error").is_some());
        answer
    }

    #[track_caller]
    pub fn wait<T>(&mut self, what: &str, mut look: impl FnMut(&[Value]) -> Option<T>) -> T {
        eventually(what, || {
            let found = look(&self.lines.lock().unwrap());
            assert!(found.is_some() || self.child.try_wait().unwrap().is_none(), "it ended before {what}");
            found
        })
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    pub fn expect_exit(&mut self) {
        assert!(eventually("an exit", || self.child.try_wait().unwrap()).success());
    }

    #[track_caller]
    pub fn close(&mut self) {
        self.child.stdin.take();
        self.expect_exit();
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // A moment to end its own children, which a kill would leave.
        self.child.stdin.take();
        for _ in 0..100 {
            if matches!(self.child.try_wait(), Ok(None)) {
                thread::sleep(std::time::Duration::from_millis(20));
            }
        }
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

impl Host {
    pub fn start(home: &Home, script: &str, arguments: &[&str]) -> Self {
        let interpreter = if script.ends_with(".py") {
            env::var("CCL_TEST_PYTHON")
                .expect("tests/run.sh, or `source tests/setup.sh`, sets CCL_TEST_PYTHON")
        } else {
            "node".into()
        };
        let script = repository().join("tests/hosts/clients").join(script).display().to_string();
        let mut peer = Peer::start(home, interpreter, &[&[script.as_str()], arguments].concat());
        let greeting =
            peer.wait("its tools", |lines| lines.iter().find(|it| it["tools"].is_array()).cloned());
        Self { peer, greeting }
    }

    pub fn mcp(home: &Home, client: Client, server: &[&str]) -> Self {
        let script = match client {
            Client::Node => "mcp-client.mjs",
            Client::Python => "mcp_client.py",
        };
        Self::start(home, script, server)
    }

    /// Text where the answer is not JSON.
    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        let answers =
            |lines: &[Value]| Vec::from_iter(lines.iter().filter_map(|it| it.get("answer").cloned()));
        let earlier = answers(&self.peer.lines()).len();
        self.peer.send(json!({"name": name, "arguments": arguments}));
        let answer = self.peer.wait(name, |lines| answers(lines).get(earlier).cloned());
        let answer = serde_json::from_str(text(&answer)).unwrap_or(answer);
        assert!(answer.get("error").is_none(), "{name}: {answer}");
        answer
    }
}

pub fn tool_names(listing: &Value) -> Vec<&str> {
    list(&listing["tools"]).iter().map(|tool| text(&tool["name"])).collect()
}
