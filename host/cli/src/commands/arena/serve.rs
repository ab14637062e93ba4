use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ccl_server::{Listen, Options, Server};
use serde_json::json;

use crate::bots::StarterBots;
use crate::config::check_speed;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lineup::read_rules;
use crate::output::{Printed, print_json};
use crate::{files, logging};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; `0.0.0.0:7654` lets other machines in, and port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7654")]
    listen: SocketAddr,
    /// Game seconds in a real second
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    /// How long the first in the queue waits before bots fill the match
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = crate::commands::parse_secs)]
    fill_after: Duration,
    /// Registering needs this code
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    invite_code: Option<String>,
    /// A rules file, in place of the default rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Serve the published protocol alone, to try a client against it
    #[arg(long)]
    no_extensions: bool,
    /// Deal the same games on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stage every game: a JSON file of `roles`, `positions` and `bodies` by seat
    #[arg(long, value_name = "FILE", hide = true)]
    deal: Option<PathBuf>,
}

fn parse_speed(text: &str) -> std::result::Result<f64, String> {
    check_speed(text.parse().unwrap_or(f64::NAN))
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let folder = context.workspace.state().join("arena");
        let deal = self.deal.as_deref().map(files::read_text).transpose()?;
        let options = Options {
            listen: Listen::At(self.listen),
            speed: self.speed,
            fill_after: self.fill_after,
            invite_code: self.invite_code,
            rules: read_rules(self.rules.as_deref())?,
            extensions: !self.no_extensions,
            seed: self.seed,
            deal: deal.map(|json| serde_json::from_str(&json)).transpose().map_err(CliError::usage)?,
            ..Options::new(folder.join("arena.db"))
        };
        files::create_private_folder(&folder)?;
        let (log, bots) = (folder.join("serve.log"), Arc::new(StarterBots::load(context)?));
        logging::start(&log, context.config()?.log_level);
        let failed = |error: io::Error| CliError::io("the arena".as_ref(), &error);
        tokio::runtime::Runtime::new().map_err(failed)?.block_on(async {
            let server = Server::start(options, bots).await?;
            let url = server.url();
            if context.globals.json {
                print_json(&json!({"url": url, "log": log})).map_err(failed)?;
            } else {
                let help = format!("Players run `ccl config set server {url}`, then `ccl account register`.");
                writeln!(io::stdout(), "{url}\n{help}\nCtrl-C stops it; its games go on when it is back.")
                    .map_err(failed)?;
            }
            tokio::signal::ctrl_c().await.map_err(failed)?;
            server.stop().await;
            Ok(Printed::nothing())
        })
    }
}
