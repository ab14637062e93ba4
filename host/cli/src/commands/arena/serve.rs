use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::arena::serve::{Serve, ServeEvent, prune, public_url, serve};
use ccl_app::play::values::Secs;
use ccl_app::workspace::config::check_speed;
use ccl_error::Result;

use super::table::MapArg;
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; `0.0.0.0:7654` lets other machines in, and port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7654")]
    listen: SocketAddr,
    /// The address that players use, behind a reverse proxy
    #[arg(long, value_name = "URL", value_parser = public_url)]
    public_url: Option<url::Url>,
    /// Believe this reverse proxy's X-Forwarded-For; repeat it for each
    #[arg(long, value_name = "IP")]
    trust_proxy: Vec<IpAddr>,
    /// Game seconds in a real second
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    /// How long the first in the queue waits before bots fill the match
    #[arg(long, value_name = "SECS", default_value = "30")]
    fill_after: Secs,
    /// Registering needs this code
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    invite_code: Option<String>,
    /// A rules file, in place of the default rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    map: MapArg,
    /// Serve the published protocol alone, to try a client against it
    #[arg(long)]
    no_extensions: bool,
    /// Prune finished games, other than the newest N and each player's latest
    #[arg(long, value_name = "N")]
    keep_games: Option<usize>,
    /// Deal the same games on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stage every game: a JSON file of `roles`, `positions` and `bodies` by seat
    #[arg(long, value_name = "FILE", hide = true)]
    deal: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct PruneArgs {
    /// How many of the newest finished games to keep, beside each player's latest
    #[arg(long, value_name = "N", default_value_t = 1000)]
    keep: usize,
}

fn parse_speed(text: &str) -> Result<f64, String> {
    check_speed(text.parse().unwrap_or(f64::NAN))
}

impl Args {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        let request = Serve {
            listen: self.listen,
            public_url: self.public_url,
            trusted_proxies: self.trust_proxy,
            speed: self.speed,
            fill_after: self.fill_after.0,
            invite_code: self.invite_code,
            rules: self.rules,
            random_map: self.map.is_random(),
            extensions: !self.no_extensions,
            keep_games: self.keep_games,
            seed: self.seed,
            deal: self.deal,
        };
        serve(context, request, |event| {
            Printed::json(&event).or_text(describe(&event)).print_now(wants_json)
        })?;
        Ok(Printed::nothing())
    }
}

impl PruneArgs {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let pruned = prune(context, self.keep)?;
        let space = if pruned.shrunk {
            ""
        } else {
            " The disk had no room to shrink the file, so new games will use its free space."
        };
        let games = ccl_app::text::counted(pruned.games, "game");
        Ok(Printed::json(pruned)
            .or_text(format!("Pruned {games}. Accounts, ratings and settlements stay.{space}")))
    }
}

fn describe(event: &ServeEvent) -> String {
    match event {
        ServeEvent::Listening { url, public_url, .. } => {
            let server = public_url.as_ref().unwrap_or(url);
            let help = format!("Players run `ccl config set server {server}`, then `ccl account register`.");
            format!("{url}\n{help}\nCtrl-C stops it; its games go on when it is back.")
        }
        ServeEvent::Warning { warning } => format!("warning: {warning}"),
    }
}
