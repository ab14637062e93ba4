//! An HTTP server whose answers a test scripts.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};

use crate::text;

pub struct Server {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub at: Instant,
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

impl Server {
    /// The script gives the whole response.
    pub fn start(mut script: impl FnMut(&Asked) -> String + Send + 'static) -> Self {
        Self::listen(move |stream, log| drop(serve(stream, &log, &mut script)))
    }

    /// Answers each request on a thread of its own.
    pub fn concurrent(script: impl Fn(&Asked) -> String + Send + Sync + 'static) -> Self {
        let script = Arc::new(script);
        Self::listen(move |stream, log| {
            let script = script.clone();
            thread::spawn(move || serve(stream, &log, &*script));
        })
    }

    fn listen(mut accept: impl FnMut(TcpStream, Arc<Mutex<Vec<Asked>>>) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
        let url = format!("http://{}/v1", listener.local_addr().expect("it is bound"));
        let asked: Arc<Mutex<Vec<_>>> = Arc::default();
        let log = asked.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| accept(stream, log.clone())));
        Self { url, asked }
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().expect("no holder panics").clone()
    }
}

/// It fails when a turn that is interrupted hangs up.
fn serve(
    mut stream: TcpStream,
    log: &Mutex<Vec<Asked>>,
    script: impl FnOnce(&Asked) -> String,
) -> io::Result<()> {
    let request = Asked::read(&stream)?;
    log.lock().expect("no holder panics").push(request.clone());
    stream.write_all(script(&request).as_bytes())
}

impl Asked {
    fn read(stream: &TcpStream) -> io::Result<Self> {
        let (mut reader, mut headers, mut line) = (BufReader::new(stream), BTreeMap::new(), String::new());
        reader.read_line(&mut line)?;
        let path = std::mem::take(&mut line).split(' ').nth(1).unwrap_or_default().to_owned();
        while reader.read_line(&mut line)? > 2 {
            headers.extend(line.split_once(": ").map(|(name, it)| (name.to_owned(), it.trim().to_owned())));
            line.clear();
        }
        let length = headers.get("content-length").and_then(|it| it.parse().ok()).unwrap_or(0);
        Ok(Self { at: Instant::now(), path, headers, body: serde_json::from_reader(reader.take(length))? })
    }

    pub fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().expect("a chat has messages")
    }

    pub fn last_words(&self) -> &str {
        text(&self.messages().last().expect("a chat has a message")["content"])
    }
}

pub fn response(status: &str, headers: &str, body: impl std::fmt::Display) -> String {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\n{headers}\r\n{body}")
}

pub fn ok(body: &Value) -> String {
    response("200 OK", "content-type: application/json\r\n", body)
}

/// Without a `finish`, it breaks off.
pub fn stream(deltas: Vec<Value>, finish: Option<&str>) -> String {
    let mut chunks: Vec<_> =
        deltas.into_iter().map(|it| json!({"choices": [{"delta": it}]}).to_string()).collect();
    if let Some(reason) = finish {
        chunks.push(json!({"choices": [{"delta": {}, "finish_reason": reason}]}).to_string());
        chunks.push(
            json!({"choices": [], "usage": {"prompt_tokens": 900, "completion_tokens": 100}}).to_string(),
        );
        chunks.push("[DONE]".into());
    }
    events(&chunks)
}

pub fn events(chunks: &[impl std::fmt::Display]) -> String {
    let body: String = chunks.iter().map(|chunk| format!(": keep-alive\r\ndata: {chunk}\r\n\r\n")).collect();
    response("200 OK", "content-type: text/event-stream; charset=utf-8\r\n", body)
}

pub fn says(words: &str) -> String {
    stream(words.split_inclusive(' ').map(|word| json!({ "content": word })).collect(), Some("stop"))
}

/// Each call's arguments come a character at a time.
pub fn call_deltas(calls: &[(&str, &str)]) -> Vec<Value> {
    let pieces = calls.iter().enumerate().flat_map(|(index, &(name, arguments))| {
        let first = json!({"index": index, "id": format!("id-{index}"), "function": {"name": name}});
        let rest = arguments.chars().map(move |it| json!({"index": index, "function": {"arguments": it}}));
        [first].into_iter().chain(rest)
    });
    pieces.map(|piece| json!({ "tool_calls": [piece] })).collect()
}

pub fn calls(calls: &[(&str, &str)]) -> String {
    stream(call_deltas(calls), Some("tool_calls"))
}
