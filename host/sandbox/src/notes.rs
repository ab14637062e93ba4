//! `clawclaw:game/notes`.

use ccl_game::Point;
use ccl_runtime::{Cause, Fault};
use wasmtime::Result;
use wasmtime::component::Linker;

use crate::bindings::game::types;
use crate::guest::{Crossing, Guest, offer};
use crate::read::BYTE_FUEL;

/// Counted for each thing kept, so that empty ones add up too.
const OVERHEAD_BYTES: usize = 16;

pub(crate) fn link(linker: &mut Linker<Guest>) -> Result<()> {
    let interface = &mut linker.instance("clawclaw:game/notes@1.0.0")?;
    // The log has a limit of its own, and a flood of it is no fault.
    offer(interface, "log", |call, (level, message): (String, String)| {
        call.fuel += BYTE_FUEL * (level.len() + message.len()) as u64;
        call.api.log(&level, &message);
    })?;
    offer(interface, "mark", |call, (shape, points, label): (String, Vec<types::Point>, String)| {
        call.keep(shape.len() + size_of_val(&points[..]) + label.len());
        call.api.mark(&shape, points.iter().map(|point| Point::new(point.x, point.y)), &label);
    })?;
    offer(interface, "store-get", |call, (key,): (String,)| {
        call.fuel += BYTE_FUEL * key.len() as u64;
        (call.text(call.api.store_get(&key).map(str::to_owned)),)
    })?;
    offer(interface, "store-set", |call, (key, value): (String, Option<String>)| {
        call.keep(key.len() + value.as_ref().map_or(0, String::len));
        (call.api.store_set(&key, value.as_deref()),)
    })?;
    interface.func_wrap("abort", |_, (cause, message, at): (String, String, Option<String>)| -> Result<()> {
        // A module must not claim a `time` fault, which would have its game played again.
        let cause = match cause.as_str() {
            "exception" => Cause::Exception,
            "output" => Cause::Output,
            _ => Cause::Trap,
        };
        Err(Fault::new(cause, message).at(at.as_deref()).into())
    })
}

impl Crossing<'_> {
    fn keep(&mut self, bytes: usize) {
        self.handed_bytes += bytes + OVERHEAD_BYTES;
        self.fuel += BYTE_FUEL * (bytes + OVERHEAD_BYTES) as u64;
    }
}
