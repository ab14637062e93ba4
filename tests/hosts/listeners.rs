//! Stand-ins that an Owner or a command connects to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use ccl_test_support::eventually;
use ccl_test_support::owner::parse;
use serde_json::{Value, json};

use crate::list;

/// A desktop app.
#[derive(Default)]
pub struct App {
    lines: Mutex<Vec<String>>,
    is_stalled: AtomicBool,
}

/// An HTTP server that gives every request the same answer.
pub struct Web {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// In lower case.
    pub head: String,
    pub body: Value,
}

impl App {
    pub fn listen(socket: &Path) -> Arc<Self> {
        let (listener, app) = (UnixListener::bind(socket).unwrap(), Arc::<Self>::default());
        let own = app.clone();
        thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                for line in BufReader::new(&stream).lines().map_while(Result::ok) {
                    let seq = parse(&line)["seq"].take();
                    own.lines.lock().unwrap().push(line);
                    eventually("the stall's end", || (!own.is_stalled.load(Ordering::SeqCst)).then_some(()));
                    if seq.is_u64() && writeln!(&stream, "{}", json!({"type": "ack", "seq": seq})).is_err() {
                        break;
                    }
                }
            }
        });
        app
    }

    pub fn stall(&self, is_stalled: bool) {
        self.is_stalled.store(is_stalled, Ordering::SeqCst);
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines.lock().unwrap().clone()
    }

    /// As an app should read them: a batch that comes again counts once.
    pub fn events(&self) -> Vec<Value> {
        let mut batches = Vec::from_iter(self.lines().iter().map(|line| parse(line)));
        batches.retain(|line| line["type"] == "mailbox_batch");
        batches.dedup_by_key(|batch| batch["delivery_id"].clone());
        batches.iter().flat_map(|batch| list(&batch["payload"]["events"]).to_vec()).collect()
    }
}

impl Web {
    pub fn answering(status: &'static str, answer: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let web =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = web.requests.clone();
        thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let Some(request) = Request::read(&mut BufReader::new(&stream)) else { continue };
                requests.lock().unwrap().push(request);
                let reply = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{answer}", answer.len());
                // The test may have ended its Owner.
                drop((&stream).write_all(reply.as_bytes()));
            }
        });
        web
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Request {
    fn read(from: &mut impl BufRead) -> Option<Self> {
        let head: Vec<_> =
            from.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let head = head.join("\n").to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "))?.parse().ok()?;
        Some(Self { head, body: serde_json::from_reader(from.take(length)).ok()? })
    }
}
