//! `clawclaw:game/notes`: the log, marks, the store and `abort`.

use ccl_game::Point;
use ccl_runtime::{Cause, Fault};
use wasmtime::Result;
use wasmtime::component::Linker;

use super::bindings::types;
use crate::host_call::{HostCall, define};
use crate::state::InstanceState;

pub(super) fn link(linker: &mut Linker<InstanceState>) -> Result<()> {
    let interface = &mut linker.instance("clawclaw:game/notes@1.0.0")?;
    // The log has a limit of its own, so it does not count as output, and a flood of it is no fault.
    define(interface, "log", |call, (level, message): (String, String)| {
        call.charge_bytes(level.len() + message.len());
        call.api.log(&level, &message);
        Ok(())
    })?;
    define(interface, "mark", |call, (shape, points, label): (String, Vec<types::Point>, String)| {
        call.charge_kept(shape.len() + size_of_val(&points[..]) + label.len());
        call.api.mark(&shape, points.iter().map(|point| Point::new(point.x, point.y)), &label);
        Ok(())
    })?;
    define(interface, "store-get", |call, (key,): (String,)| {
        let value = call.api.store_get(&key).map(str::to_owned);
        call.charge_bytes(key.len());
        call.charge_text(value.as_deref());
        Ok((value,))
    })?;
    define(interface, "store-set", |call, (key, value): (String, Option<String>)| {
        call.charge_kept(key.len() + value.as_ref().map_or(0, String::len));
        Ok((call.api.store_set(&key, value.as_deref()),))
    })?;
    define(interface, "abort", abort)
}

fn abort(_: &mut HostCall<'_>, (cause, message, at): (String, String, Option<String>)) -> Result<()> {
    // A module must not claim a `time` fault, which would have its game played again.
    let cause = match cause.as_str() {
        "exception" => Cause::Exception,
        "output" => Cause::Output,
        _ => Cause::Trap,
    };
    Err(Fault::new(cause, message).at(at.as_deref()).into())
}
