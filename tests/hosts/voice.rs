//! `speak` with a voice, and the keys in the configuration.

use std::io::{Read, Write};
use std::net::TcpStream;

use ccl_test_support::eventually;
use serde_json::json;

use crate::listeners::Web;
use crate::*;

const KEY: &str = "sk-very-secret";

fn set(home: &Home, key: &str, value: impl ToString) {
    home.json(&["config", "set", &format!("tts.{key}"), &value.to_string()]);
}

/// What `speak` printed, and the `audio_url` that the other players got.
fn speak(home: &Home, words: &str) -> (Value, Value) {
    let printed = home.json(&["speak", words]);
    let mut heard = eventually(words, || home.all_events().into_iter().find(|event| event["text"] == words));
    assert_eq!(printed["audio_url"], heard["audio_url"]);
    (printed, heard["audio_url"].take())
}

fn download(url: &Value) -> String {
    let (address, path) = text(url).trim_start_matches("http://").split_once('/').unwrap();
    let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET /{path} HTTP/1.0\r\nhost: {address}\r\n\r\n").unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply.split_once("\r\n\r\n").unwrap().1.to_owned()
}

#[test]
fn a_command_voices_the_text_and_one_that_fails_or_hangs_costs_only_the_audio() {
    let home = quiet_home();
    let _owner = train(&home);
    set(&home, "timeout_secs", 20);
    set(&home, "command", json!(["/bin/cat"]));
    assert_eq!(download(&speak(&home, "-rf $(你好)").1), "-rf $(你好)");

    for (command, cause) in [
        (json!(["/no/such/program"]), "tts.command"),
        (json!(["/bin/sh", "-c", "echo half; exit 3"]), "3"),
        (json!(["/bin/sh", "-c", "true"]), "no audio"),
        (json!(["/bin/cat", "/dev/zero"]), "bytes"),
        (json!(["/bin/sleep", "600"]), "took over"),
    ] {
        set(&home, "command", command);
        set(&home, "timeout_secs", if cause == "took over" { 1 } else { 20 });
        let (printed, url) = speak(&home, cause);
        assert!(url.is_null() && text(&printed["voice_error"]["message"]).contains(cause), "{printed}");
    }
}

#[test]
fn an_endpoint_voices_the_text_and_its_refusal_does_not_show_the_key() {
    let home = quiet_home().with("CLAWCLAW_TTS_API_KEY", KEY);
    let (_owner, speech) = (train(&home), Web::answering("200 OK", "some sound"));
    set(&home, "timeout_secs", 20);
    set(&home, "url", format!("{}/v1/audio/speech", speech.url));
    assert_eq!(download(&speak(&home, "hello").1), "some sound");
    let request = &speech.requests()[0];
    assert!(
        request.head.starts_with("post /v1/audio/speech ") && request.head.contains(&format!("bearer {KEY}"))
    );
    assert_eq!(
        request.body,
        json!({"model": "tts-1", "voice": "alloy", "input": "hello", "response_format": "mp3"})
    );

    set(&home, "url", Web::answering("401 Unauthorized", KEY).url);
    let printed = speak(&home, "again").0.to_string();
    assert!(printed.contains("401") && !printed.contains(KEY), "{printed}");
}

#[test]
fn the_configuration_shows_no_key_even_in_a_mistake() {
    let home = home!();
    for key in ["tts.api_key", "desktop.token", "openclaw.token"] {
        assert_eq!(home.json(&["config", "show"])["settings"][key]["value"], "");
        assert_eq!(home.json(&["config", "set", key, KEY])["value"], "[hidden]");
    }
    assert!(!home.json(&["config", "show"]).to_string().contains(KEY));
    for (key, value) in [
        ("tts.url", format!("https://me:{KEY}@voice.invalid/")),
        ("tts.format", "flac".into()),
        ("tts.timeout_secs", "21".into()),
        ("openclaw.wake_url", "gateway".into()),
    ] {
        let error = home.error(&["config", "set", key, &value]).to_string();
        assert!(error.contains(key) && !error.contains(KEY), "{error}");
    }
    home.write(".clawclaw/config.toml", format!("[tts]\napi_key = {KEY}\n"));
    for command in [&["config", "show"][..], &["config", "set", "tts.voice", "nova"]] {
        let error = home.error(command).to_string();
        assert!(error.contains("line 2") && !error.contains(KEY), "{error}");
    }
}
