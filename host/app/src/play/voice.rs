//! A speech as audio, for the spectators.

use ccl_agent_hosts::Audio;
use ccl_client::Lobby;
use ccl_error::{Code, Error, Result};

use crate::account::lobby;
use crate::workspace::Context;
use crate::workspace::accounts::Account;

/// The URL of the text as speech, or why there is none. None with no voice configured.
pub fn audio_url(context: &Context, account: &Account, text: &str) -> Result<Option<Result<String>>> {
    let voice = &context.config()?.tts;
    let failed = |cause: String| {
        Error::new(Code::VoiceFailed, cause, "The text went alone. Check `tts` in `ccl config show`.")
    };
    let upload = async |lobby: &Lobby| {
        let spoken = async {
            let Audio { file_name, bytes } = voice.synthesize(text).await.map_err(failed)?;
            lobby
                .upload_audio(&file_name, bytes)
                .await
                .map_err(|error| failed(format!("the upload: {error}")))
        };
        let in_time = tokio::time::timeout(voice.time(), spoken).await;
        in_time.unwrap_or_else(|_| Err(failed(format!("it took over {:?}", voice.time()))))
    };
    Ok(voice.is_configured().then(|| lobby::visit(account, upload)))
}
