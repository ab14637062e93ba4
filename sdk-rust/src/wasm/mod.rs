//! The glue between the traits and the WIT worlds. It is public only for `export!`, and may change.

pub mod behavior;
pub(crate) mod host;
pub mod perception;
pub mod trigger;

use std::any::Any;
use std::cell::RefCell;
use std::panic;

use serde::de::DeserializeOwned;

use self::imports::clawclaw::game::{notes, types};
use crate::Sleep;

mod imports {
    wit_bindgen::generate!({ world: "clawclaw:host/imports", generate_all });
}

/// A component imports only the functions that its code calls, so most modules do not need this one.
mod speech {
    wit_bindgen::generate!({ world: "clawclaw:host/speech", generate_all });
}

/// Generates one world's bindings. Its exports exist only where `export!` is used.
macro_rules! world {
    ($world:literal, $macro_name:literal) => {
        pub mod bindings {
            wit_bindgen::generate!({
                world: $world,
                pub_export_macro: true,
                export_macro_name: $macro_name,
                generate_all,
                with: {
                    "clawclaw:game/types@1.0.0": crate::wasm::imports::clawclaw::game::types,
                    "clawclaw:game/read@1.0.0": crate::wasm::imports::clawclaw::game::read,
                    "clawclaw:game/notes@1.0.0": crate::wasm::imports::clawclaw::game::notes,
                },
            });
        }
    };
}
use world;

thread_local! {
    static MODULE: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) };
}

fn start<I: DeserializeOwned, M: 'static>(inputs: &str, make: impl FnOnce(I) -> M) {
    // Without this, a panic is a bare trap.
    panic::set_hook(Box::new(|panic| {
        let at = panic.location().map(ToString::to_string);
        notes::abort("panic", panic.payload_as_str().unwrap_or("no message"), at.as_deref());
    }));
    match serde_json::from_str(inputs) {
        Ok(inputs) => MODULE.set(Some(Box::new(make(inputs)))),
        Err(error) => {
            let message = format!("the module's `Inputs` type does not match its manifest: {error}");
            notes::abort("panic", &message, None);
        }
    }
}

fn with_module<M: 'static, R>(call: impl FnOnce(&mut M) -> R) -> R {
    MODULE.with_borrow_mut(|module| {
        call(module.as_mut().and_then(|module| module.downcast_mut()).expect("`start` comes first"))
    })
}

fn lower_sleep(sleep: Sleep) -> types::Sleep {
    types::Sleep { until_ms: sleep.until_ms, events: sleep.events.into_iter().map(String::from).collect() }
}
