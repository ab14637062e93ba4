#![cfg(target_arch = "wasm32")]

use extism_pdk::{FnResult, plugin_fn};

#[plugin_fn]
pub fn json(frame: Vec<u8>) -> FnResult<Vec<u8>> {
    Ok(bytes(logic::decide_on_frame(&serde_json::from_slice(&frame)?)))
}

#[plugin_fn]
pub fn packed(frame: Vec<u8>) -> FnResult<Vec<u8>> {
    Ok(bytes(logic::decide_on_packed(&frame)))
}

fn bytes(goal: [f64; 2]) -> Vec<u8> {
    goal.map(f64::to_le_bytes).concat()
}
