use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::hub::{browse, install, loadout, publish};
use ccl_error::Result;
use ccl_hub::{Allowance, Consent, OciReference, PublicKey, Target};

use crate::args::Named;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Search the indexes for modules
    Search(Search),
    /// Show a module's releases, and what it may do
    Info(Named),
    /// Check a module, and add it to the account's loadout
    Install(Install),
    /// Install the newer releases of installed modules
    Update(Update),
    /// Go back to the version that a module replaced
    Rollback(Named),
    /// Remove a module from the account's loadout
    Uninstall(Named),
    /// List the account's loadout
    Installed,
    /// Sign a module, and add it to an index
    Publish(Publish),
}

#[derive(clap::Args)]
pub struct Search {
    /// Words that must all be in a module's id, kind or description [default: every module]
    words: Vec<String>,
    /// How many to show
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

#[derive(clap::Args)]
pub struct Install {
    /// ID, ID@VERSION, FILE.wasm or oci://REF
    #[arg(value_name = "MODULE")]
    target: Target,
    #[command(flatten)]
    consent: ConsentArgs,
}

#[derive(clap::Args)]
pub struct Update {
    /// The module's id [default: every module that came from an index]
    id: Option<String>,
    #[command(flatten)]
    consent: ConsentArgs,
}

#[derive(clap::Args)]
struct ConsentArgs {
    /// Agree to what a new version wants: Actions, with commas, or the id of a Trigger's new Behavior
    #[arg(long, value_name = "ACTIONS", value_delimiter = ',')]
    allow: Vec<Allowance>,
    /// Pin this key for the publisher, in place of the one that is pinned
    #[arg(long, value_name = "KEY")]
    accept_key: Option<PublicKey>,
}

#[derive(clap::Args)]
pub struct Publish {
    /// The built module, or a project's folder, which is built first
    #[arg(value_name = "FILE.wasm")]
    file: PathBuf,
    /// Your publisher name, which takes the place of `local` in the module's id
    #[arg(long = "as", value_name = "NAME")]
    publisher: Option<String>,
    /// The index's folder, which is made if it is new
    #[arg(long, value_name = "DIR")]
    index: PathBuf,
    /// Keep the module in this OCI repository, as CLAWCLAW_OCI_USERNAME with CLAWCLAW_OCI_PASSWORD
    #[arg(long, value_name = "REF")]
    oci: Option<OciReference>,
    /// A minisign secret key with no password [default: the publisher's, in the workspace]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Search(Search { words, limit }) => {
                browse::search(context, &words.join(" "), limit).map(Printed::json)
            }
            Self::Info(Named { id }) => browse::info(context, &id).map(Printed::json),
            Self::Install(Install { target, consent }) => {
                install::install(context, &target, consent.into()).map(Printed::json)
            }
            Self::Update(Update { id, consent }) => {
                install::update(context, id.as_deref(), consent.into()).map(Printed::json)
            }
            Self::Rollback(Named { id }) => loadout::rollback(context, &id).map(Printed::json),
            Self::Uninstall(Named { id }) => loadout::uninstall(context, &id).map(Printed::json),
            Self::Installed => loadout::list(context).map(Printed::json),
            Self::Publish(Publish { file, publisher, index, oci, key }) => {
                let request = publish::Publish { file, publisher, index, registry: oci, key_file: key };
                publish::publish(context, request).map(Printed::json)
            }
        }
    }
}

impl From<ConsentArgs> for Consent {
    fn from(ConsentArgs { allow, accept_key }: ConsentArgs) -> Self {
        Self { allowed: allow, accepted_key: accept_key }
    }
}
