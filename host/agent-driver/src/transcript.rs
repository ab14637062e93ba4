//! One agent's record of one game, as JSON Lines. Reading it back restores the conversation.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use ccl_mailbox::safe_json;
use ccl_store::GameId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Fallible;
use crate::secret::Secrets;

const SCHEMA: &str = "ccl.transcript.v1";
const UNKNOWN_OUTCOME: &str = "The turn was interrupted. This call may or may not have taken effect.";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub(crate) enum Message {
    User {
        text: String,
    },
    Assistant {
        text: String,
        calls: Vec<Call>,
        /// The model's `reasoning_content`, which DeepSeek and Kimi must be given back.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reasoning: Option<String>,
    },
    Tool {
        call: String,
        text: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Call {
    pub id: String,
    pub name: String,
    /// The arguments as the model wrote them, which may not be JSON.
    pub arguments: String,
    /// Holds the signature of Gemini's reasoning, which it must be given back.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub extra_content: Value,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub estimated: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "record", rename_all = "snake_case")]
pub(crate) enum Record {
    Transcript {
        schema: String,
    },
    Message(Message),
    Usage(Usage),
    /// The summary takes the place of all but the last `kept` messages.
    Compaction {
        summary: String,
        kept: usize,
    },
    /// What the agent calls this conversation, or none to begin anew.
    Session {
        id: Option<String>,
    },
    Permission {
        tool: String,
        allowed: bool,
    },
    Stop {
        reason: String,
    },
    Turn {
        outcome: String,
        error: Option<String>,
    },
}

pub(crate) struct Transcript {
    pub game: GameId,
    pub messages: Vec<Message>,
    pub summary: String,
    pub session: Option<String>,
    pub spent_tokens: u64,
    /// How often messages have been dropped.
    pub compactions: usize,
    sink: Sink,
    secrets: Secrets,
}

enum Sink {
    File(File),
    /// The records that have not been taken.
    Memory(Vec<Record>),
}

impl Usage {
    pub fn total(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

/// The folder of a game's transcripts, inside an account's.
pub fn transcripts_of(account_folder: &Path, game: GameId) -> PathBuf {
    account_folder.join("transcripts").join(format!("game-{game}"))
}

impl Transcript {
    pub fn open(account_folder: &Path, game: GameId, agent: &str, secrets: Secrets) -> Fallible<Self> {
        let folder = transcripts_of(account_folder, game);
        let path = folder.join(format!("{agent}.jsonl"));
        let open = || {
            fs::create_dir_all(&folder)?;
            let file = File::options().create(true).read(true).append(true).open(&path)?;
            Self { sink: Sink::File(file.try_clone()?), ..Self::in_memory(game, secrets) }.restored(file)
        };
        open().map_err(|error| format!("{}: {error}", path.display()))
    }

    pub fn in_memory(game: GameId, secrets: Secrets) -> Self {
        let (messages, summary, session, spent_tokens, compactions) = Default::default();
        Self {
            game,
            messages,
            summary,
            session,
            spent_tokens,
            compactions,
            sink: Sink::Memory(Vec::new()),
            secrets,
        }
    }

    /// The records since the last call, of a transcript that has no file.
    pub fn take_records(&mut self) -> Vec<Record> {
        match &mut self.sink {
            Sink::Memory(records) => std::mem::take(records),
            Sink::File(_) => Vec::new(),
        }
    }

    fn restored(mut self, mut file: File) -> io::Result<Self> {
        let (mut reader, mut line) = (BufReader::new(file.try_clone()?), Vec::new());
        let mut has_header = false;
        while reader.read_until(b'\n', &mut line)? > 0 {
            match serde_json::from_slice(&line) {
                Ok(Record::Transcript { schema }) if schema != SCHEMA => {
                    return Err(io::Error::other("a later ccl wrote it"));
                }
                Ok(Record::Transcript { .. }) => has_header = true,
                Ok(record) => self.apply(record),
                // A kill can leave half a line.
                Err(error) => tracing::warn!(%error, "a line of the transcript is skipped"),
            }
            if !line.ends_with(b"\n") {
                file.write_all(b"\n")?;
                break;
            }
            line.clear();
        }
        if !has_header {
            self.append(Record::Transcript { schema: SCHEMA.into() }).map_err(io::Error::other)?;
        }
        Ok(self)
    }

    /// Adds a turn's text. Servers refuse a conversation in which a call has no result, so such calls get
    /// one first.
    pub fn begin_turn(&mut self, text: &str) -> Fallible<()> {
        let answered = self.messages.iter().rev().take_while(|it| matches!(it, Message::Tool { .. })).count();
        if let Some(Message::Assistant { calls, .. }) = self.messages.iter().rev().nth(answered).cloned() {
            for call in calls.into_iter().skip(answered) {
                self.add_message(Message::Tool { call: call.id, text: UNKNOWN_OUTCOME.into() })?;
            }
        }
        self.add_message(Message::User { text: text.into() })
    }

    pub fn add_message(&mut self, message: Message) -> Fallible<()> {
        self.append(Record::Message(message))
    }

    pub fn set_session(&mut self, id: Option<&str>) -> Fallible<()> {
        if self.session.as_deref() == id {
            Ok(())
        } else {
            self.append(Record::Session { id: id.map(Into::into) })
        }
    }

    pub fn append(&mut self, mut record: Record) -> Fallible<()> {
        record.texts().into_iter().for_each(|text| *text = self.secrets.hide(text));
        match &mut self.sink {
            Sink::Memory(records) => records.push(record.clone()),
            Sink::File(file) => file
                .write_all((safe_json(&json!(record)) + "\n").as_bytes())
                .map_err(|error| format!("its transcript cannot be written: {error}"))?,
        }
        self.apply(record);
        Ok(())
    }

    fn apply(&mut self, record: Record) {
        match record {
            Record::Message(message) => self.messages.push(message),
            Record::Usage(usage) => self.spent_tokens = self.spent_tokens.saturating_add(usage.total()),
            Record::Compaction { summary, kept } => {
                self.messages.drain(..self.messages.len().saturating_sub(kept));
                (self.summary, self.compactions) = (summary, self.compactions + 1);
            }
            Record::Session { id } => self.session = id,
            Record::Transcript { .. }
            | Record::Permission { .. }
            | Record::Stop { .. }
            | Record::Turn { .. } => {}
        }
    }
}

impl Record {
    /// The record's texts that come from outside ccl, and so may hold a secret.
    fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Message(Message::Assistant { text, calls, reasoning }) => {
                calls.iter_mut().flat_map(Call::texts).chain([text]).chain(reasoning).collect()
            }
            Self::Message(Message::Tool { call, text }) => vec![call, text],
            Self::Message(Message::User { text })
            | Self::Compaction { summary: text, .. }
            | Self::Permission { tool: text, .. }
            | Self::Stop { reason: text } => vec![text],
            Self::Session { id: text } | Self::Turn { error: text, .. } => text.iter_mut().collect(),
            Self::Transcript { .. } | Self::Usage(_) => Vec::new(),
        }
    }
}

impl Call {
    fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = texts_in(&mut self.extra_content);
        texts.extend([&mut self.id, &mut self.name, &mut self.arguments]);
        texts
    }
}

pub(crate) fn texts_in(json: &mut Value) -> Vec<&mut String> {
    match json {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(texts_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kill_between_a_call_and_its_result_and_within_a_line_leaves_a_valid_conversation() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Transcript::open(folder.path(), 1, "a", Secrets::default()).unwrap();
        let calls = ["one", "two"].map(|id| Call { id: id.into(), ..Call::default() }).into();
        let mut first = open();
        first
            .add_message(Message::Assistant { text: String::new(), calls, reasoning: Some(String::new()) })
            .unwrap();
        first.add_message(Message::Tool { call: "one".into(), text: "done".into() }).unwrap();
        let Sink::File(file) = &mut first.sink else { panic!("it was opened as a file") };
        file.write_all(br#"{"record":"mess"#).unwrap();
        open().begin_turn("next").unwrap();
        let filled_in = Message::Tool { call: "two".into(), text: UNKNOWN_OUTCOME.into() };
        assert_eq!(
            open().messages,
            [first.messages, vec![filled_in, Message::User { text: "next".into() }]].concat()
        );
    }

    #[test]
    fn a_later_format_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let (file, later) = (
            transcripts_of(folder.path(), 1).join("a.jsonl"),
            r#"{"record":"transcript","schema":"ccl.transcript.v2"}"#,
        );
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, later).unwrap();
        assert!(Transcript::open(folder.path(), 1, "a", Secrets::default()).is_err());
        assert_eq!(fs::read_to_string(file).unwrap(), later);
    }
}
