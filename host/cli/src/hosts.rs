//! What the configuration adds for an agent's host: the Owner's further outputs, and a voice.

use ccl_agents::{Audio, outputs};
use ccl_owner::Output;

use crate::account::Account;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lobby;

const CHANNELS_VARIABLE: &str = "CLAWCLAW_ENABLE_CLAUDE_CHANNELS";

pub fn outputs(context: &Context, account: &Account) -> Result<Vec<Box<dyn Output>>> {
    let (config, store, workspace) = (context.config()?, account.store()?, context.workspace.root());
    let wants_channel = std::env::var_os(CHANNELS_VARIABLE).is_some_and(|value| value == "1");
    let channel = wants_channel.then(|| outputs::channel(&store, workspace)).transpose()?;
    let outputs = [channel, config.desktop.output(&store, workspace)?, config.openclaw.output(&store)?];
    Ok(outputs.into_iter().flatten().collect())
}

/// The URL of the text as speech, or why there is none. None with no voice configured.
pub fn voice(context: &Context, account: &Account, text: &str) -> Result<Option<Result<String>>> {
    let voice = &context.config()?.tts;
    let failed = |cause: String| {
        CliError::new("VOICE_FAILED", cause, "The text went alone. Check `tts` in `ccl config show`.")
    };
    let upload = async |lobby: &ccl_client::Lobby| {
        let spoken = async {
            let Audio { file_name, bytes } = voice.say(text).await.map_err(failed)?;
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
