use ccl_app::Context;
use ccl_app::play::next::next;
use ccl_app::play::values::Secs;
use ccl_error::Result;

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// Return with `nothing` after this long [default: 25]
    #[arg(long, value_name = "SECS")]
    timeout: Option<Secs>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let next = next(context, self.timeout.map(|secs| secs.0))?;
        Printed::large_json(&next.decision).print_now(true)?;
        // A second value on stdout would be worse than the same events again.
        Ok(Printed::nothing().succeeding_if(next.acknowledge().is_ok()))
    }
}
