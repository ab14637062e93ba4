//! Text to speech, by a command or an OpenAI-compatible endpoint.

use std::process::Stdio;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::endpoint::Endpoint;

/// The largest audio file that the game accepts.
const MAX_AUDIO_BYTES: usize = 10 << 20;
const FORMATS: [&str; 5] = ["mp3", "wav", "m4a", "ogg", "webm"];
/// A turn to speak lasts 45 s, and hosts give a command 30.
const MAX_TIMEOUT_SECS: u64 = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Voice {
    /// A program and its arguments. It reads the text on stdin, and writes the audio to stdout.
    command: Vec<String>,
    /// The whole URL of an `/audio/speech`.
    url: String,
    api_key: String,
    model: String,
    voice: String,
    format: String,
    /// The time limit for making the audio and uploading it.
    timeout_secs: u64,
}

pub struct Audio {
    pub file_name: String,
    pub bytes: Vec<u8>,
}

impl Default for Voice {
    fn default() -> Self {
        let (command, url, api_key) = Default::default();
        let (model, voice, format) = ("tts-1".into(), "alloy".into(), "mp3".into());
        Self { command, url, api_key, model, voice, format, timeout_secs: 4 }
    }
}

impl Voice {
    pub fn check(&self) -> Result<(), String> {
        if !FORMATS.contains(&self.format.as_str()) {
            return Err(format!("`tts.format` must be one of {}", FORMATS.join(", ")));
        }
        if !(1..=MAX_TIMEOUT_SECS).contains(&self.timeout_secs) {
            return Err(format!("`tts.timeout_secs` must be from 1 to {MAX_TIMEOUT_SECS}"));
        }
        if self.endpoint()?.is_some() && !self.command.is_empty() {
            return Err("give `tts.command` or `tts.url`, not both".into());
        }
        Ok(())
    }

    pub fn is_configured(&self) -> bool {
        !self.command.is_empty() || !self.url.is_empty()
    }

    pub fn time(&self) -> Duration {
        Duration::from_secs(self.timeout_secs)
    }

    /// Turns text into audio. The caller must limit its time. Dropping the future kills the command.
    pub async fn synthesize(&self, text: &str) -> Result<Audio, String> {
        let bytes = match (self.endpoint()?, self.command.as_slice()) {
            (Some(endpoint), _) => {
                self.fetch(&endpoint, text).await.map_err(|cause| format!("`tts.url`: {cause}"))
            }
            (None, [program, arguments @ ..]) => {
                run(program, arguments, text).await.map_err(|cause| format!("`tts.command`: {cause}"))
            }
            (None, []) => Ok(Vec::new()),
        }?;
        match bytes.len() {
            0 => Err("no audio came".into()),
            1..=MAX_AUDIO_BYTES => Ok(Audio { file_name: format!("speech.{}", self.format), bytes }),
            _ => Err(format!("the audio is over {MAX_AUDIO_BYTES} bytes")),
        }
    }

    fn endpoint(&self) -> Result<Option<Endpoint>, String> {
        Endpoint::unless_empty(&self.url, &self.api_key).map_err(|cause| format!("`tts.url` {cause}"))
    }

    async fn fetch(&self, endpoint: &Endpoint, text: &str) -> Result<Vec<u8>, String> {
        // The endpoint names the codec that an Ogg file holds.
        let format = if self.format == "ogg" { "opus" } else { &self.format };
        let body =
            json!({"model": self.model, "voice": self.voice, "input": text, "response_format": format});
        let mut response = endpoint.post(&body, self.time()).await?;
        let mut bytes = Vec::new();
        while bytes.len() <= MAX_AUDIO_BYTES
            && let Some(chunk) = response.chunk().await.map_err(ccl_client::root_cause)?
        {
            bytes.extend(chunk);
        }
        Ok(bytes)
    }
}

async fn run(program: &str, arguments: &[String], text: &str) -> std::io::Result<Vec<u8>> {
    let mut command = tokio::process::Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn()?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let (mut stdout, mut bytes) = (stdout.take(MAX_AUDIO_BYTES as u64 + 1), Vec::new());
    let write = async move { stdin.write_all(text.as_bytes()).await };
    let (written, read) = tokio::join!(write, stdout.read_to_end(&mut bytes));
    if read? > MAX_AUDIO_BYTES {
        return Ok(bytes);
    }
    match (child.wait().await?, written) {
        (status, _) if !status.success() => Err(std::io::Error::other(format!("it ended with {status}"))),
        // A command that plays a fixed sound need not read the text.
        (_, Err(error)) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(bytes),
    }
}
