//! Long-running commands: an Owner whose lines a test reads, and an arena.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use serde_json::Value;

use crate::{Home, eventually};

/// Killed when it is dropped.
pub struct Running {
    child: Child,
    lines: Arc<Mutex<Vec<String>>>,
    reader: Option<JoinHandle<()>>,
    /// The type of each event that [`Self::hear`] has returned.
    heard: Vec<String>,
}

pub struct Arena {
    pub url: String,
    pub process: Running,
}

impl Home {
    pub fn spawn(&self, arguments: &[&str]) -> Running {
        let mut running = self.spawn_unread(arguments, Stdio::piped());
        let (stdout, lines) = (running.child.stdout.take().expect("it is piped"), running.lines.clone());
        running.reader = Some(thread::spawn(move || {
            for line in BufReader::new(stdout).lines() {
                lines.lock().expect("no holder panics").push(line.expect("a line is UTF-8"));
            }
        }));
        running
    }

    /// Its stdout goes where the test says.
    pub fn spawn_unread(&self, arguments: &[&str], stdout: Stdio) -> Running {
        let child =
            self.command(arguments).stdout(stdout).stderr(Stdio::piped()).spawn().expect("ccl starts");
        Running { child, lines: Arc::default(), reader: None, heard: Vec::new() }
    }

    /// Has the embedded arena play by these rules, this many times faster than real time.
    pub fn with_arena(self, speed: u32, rules: &str) -> Self {
        self.write(".clawclaw/rules.toml", rules);
        self.json(&["config", "set", "arena.rules", "rules.toml"]);
        self.with("CLAWCLAW_ARENA_SPEED", &speed.to_string())
    }

    /// Runs `arena serve`, on a free port and with no wait for a match unless `options` say otherwise.
    pub fn serve(&self, rules: &str, options: &[&str]) -> Arena {
        self.write("served-rules.toml", rules);
        let mut arguments = [&["arena", "serve", "--json", "--rules", "served-rules.toml"], options].concat();
        for default in [["--listen", "127.0.0.1:0"], ["--fill-after", "0"]] {
            arguments.extend(default.iter().filter(|_| !options.contains(&default[0])));
        }
        let process = self.spawn(&arguments);
        let first = eventually("the arena's first line", || process.lines().into_iter().next());
        let url = parse(&first)["url"].as_str().map(str::to_owned);
        Arena { url: url.unwrap_or_else(|| panic!("no URL in {first}")), process }
    }

    /// Registers with a server, and uses it from then on.
    pub fn playing_at(self, url: &str, name: &str) -> Self {
        let home = self.with("CLAWCLAW_SERVER", url);
        home.json(&["account", "register", "--name", name]);
        home
    }

    /// Every visible event in the store, read or not.
    pub fn all_events(&self) -> Vec<Value> {
        let mut events: Vec<Value> = Vec::new();
        loop {
            let after = events.last().map_or("0".into(), |last| last["seq"].to_string());
            let page = self.json(&["events", "--since", &after]);
            events.extend(page["events"].as_array().into_iter().flatten().cloned());
            if page["remaining"] == 0 {
                return events;
            }
        }
    }

    /// Waits until an event of this type is in the store, and gives the latest.
    #[track_caller]
    pub fn stored(&self, kind: &str) -> Value {
        eventually(kind, || self.json(&["events", kind])["events"].get(0).cloned())
    }
}

impl Running {
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines.lock().expect("no holder panics").clone()
    }

    /// Each event on the Monitor so far: its type and its message.
    pub fn told(&self) -> Vec<(String, String)> {
        self.lines().iter().flat_map(|line| told_in(line)).collect()
    }

    /// Waits for the next event of this type on the Monitor, and gives its message.
    #[track_caller]
    pub fn hear(&mut self, kind: &str) -> String {
        let earlier = self.heard.iter().filter(|heard| *heard == kind).count();
        self.heard.push(kind.into());
        eventually(kind, || {
            let has_ended = self.reader.as_ref().is_none_or(JoinHandle::is_finished);
            let found = self.told().into_iter().filter(|(told, _)| told == kind).nth(earlier);
            assert!(found.is_some() || !has_ended, "it ended before {kind}: {:#?}", self.lines());
            found.map(|(_, message)| message)
        })
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().expect("the child is ours").is_some()
    }

    /// Waits for it to end, having written nothing to stderr, and gives its status.
    #[track_caller]
    pub fn exit(&mut self) -> Option<i32> {
        let status = eventually("an exit", || self.child.try_wait().expect("the child is ours"));
        self.reader.take().map(JoinHandle::join).transpose().expect("the reader ends well");
        let mut stderr = String::new();
        self.child
            .stderr
            .take()
            .map(|mut pipe| pipe.read_to_string(&mut stderr))
            .transpose()
            .expect("it is text");
        assert_eq!(stderr, "");
        status.code()
    }

    /// With SIGKILL.
    pub fn kill(&mut self) {
        self.child.kill().expect("the child is ours");
        self.exit();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if thread::panicking() {
            #[expect(clippy::print_stderr, reason = "it explains the failure")]
            self.lines().iter().rev().take(30).rev().for_each(|line| eprintln!("{}> {line}", self.pid()));
        }
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

#[track_caller]
pub fn parse(line: &str) -> Value {
    serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"))
}

/// The types and messages of one Monitor line.
pub fn told_in(line: &str) -> Vec<(String, String)> {
    let texts =
        |field: &str| serde_json::from_value::<Vec<String>>(parse(line)[field].take()).unwrap_or_default();
    texts("events").into_iter().zip(texts("messages")).collect()
}
