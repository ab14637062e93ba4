use ccl_game::Role;
use clap::ValueEnum;
use clap::builder::PossibleValue;

/// A role on the command line: its id, or its name in Chinese.
#[derive(Clone, Copy)]
pub struct RoleArg(pub Role);

impl ValueEnum for RoleArg {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: std::sync::LazyLock<[RoleArg; 6]> = std::sync::LazyLock::new(|| Role::ALL.map(RoleArg));
        &*ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.0.id()).alias(self.0.display_name()))
    }
}
