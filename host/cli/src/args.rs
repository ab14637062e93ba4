//! Arguments that several commands take.

use std::path::PathBuf;
use std::sync::LazyLock;

use ccl_app::modules::Inputs;
use ccl_game::Role;
use clap::ValueEnum;
use clap::builder::PossibleValue;

#[derive(clap::Args)]
pub struct Named {
    /// The module's id, or its name alone if no other has it
    pub id: String,
}

#[derive(clap::Args, Debug, Default)]
pub struct InputArgs {
    /// The inputs, as a JSON object
    #[arg(long, value_name = "JSON")]
    pub input: Option<String>,
    /// A file that holds that JSON
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    pub input_file: Option<PathBuf>,
    /// One input, such as `seat=3` or `room=lab`; may be repeated
    #[arg(long, value_name = "KEY=VALUE", allow_hyphen_values = true)]
    pub set: Vec<String>,
}

impl From<InputArgs> for Inputs {
    fn from(InputArgs { input, input_file, set }: InputArgs) -> Self {
        Self { json: input, file: input_file, pairs: set }
    }
}

/// A role on the command line: its id, or its name in Chinese.
#[derive(Clone, Copy)]
pub struct RoleArg(pub Role);

impl ValueEnum for RoleArg {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<[RoleArg; 6]> = LazyLock::new(|| Role::ALL.map(RoleArg));
        &*ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.0.id()).alias(self.0.display_name()))
    }
}
