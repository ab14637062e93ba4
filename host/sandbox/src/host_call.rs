//! One call from a module to a host function, and its price in fuel.
//!
//! The prices follow the host's time, at about five fuel a nanosecond.

use ccl_runtime::Api;
use wasmtime::component::{ComponentNamedList, Lift, LinkerInstance, Lower};
use wasmtime::{Result, StoreContextMut, Trap};

use crate::state::InstanceState;

/// For entering and leaving the host.
const CALL_FUEL: u64 = 200;
/// For each record or string that is returned to the module.
const ITEM_FUEL: u64 = 300;
/// For each byte that is copied, in either direction.
const BYTE_FUEL: u64 = 4;
/// Counted for each thing that the host keeps, so that empty ones add up too.
const KEPT_OVERHEAD_BYTES: usize = 16;

/// What a host function may use, and what it has cost so far.
pub(crate) struct HostCall<'call> {
    pub api: &'call mut Api,
    pub random: &'call mut fastrand::Rng,
    pub speech_reader: &'call mut Option<ccl_speech::Reader>,
    fuel: u64,
    kept_bytes: usize,
}

impl HostCall<'_> {
    pub fn charge(&mut self, fuel: u64) {
        self.fuel += fuel;
    }

    pub fn charge_bytes(&mut self, bytes: usize) {
        self.charge(BYTE_FUEL * bytes as u64);
    }

    /// Charges for returning this many records or strings.
    pub fn charge_items(&mut self, items: usize) {
        self.charge(ITEM_FUEL * items as u64);
    }

    /// Charges for returning the text, if there is one.
    pub fn charge_text(&mut self, text: Option<&str>) {
        if let Some(text) = text {
            self.charge_items(1);
            self.charge_bytes(text.len());
        }
    }

    /// Charges for data that the host keeps. It also counts towards the module's output limit.
    pub fn charge_kept(&mut self, bytes: usize) {
        let bytes = bytes + KEPT_OVERHEAD_BYTES;
        self.kept_bytes += bytes;
        self.charge_bytes(bytes);
    }
}

/// Defines a host function that is paid for in fuel. An error from it ends the module's call.
pub(crate) fn define<Params, Returned>(
    interface: &mut LinkerInstance<'_, InstanceState>,
    name: &str,
    function: impl Fn(&mut HostCall<'_>, Params) -> Result<Returned> + Send + Sync + 'static,
) -> Result<()>
where
    Params: ComponentNamedList + Lift + 'static,
    Returned: ComponentNamedList + Lower + 'static,
{
    interface.func_wrap(name, move |mut store: StoreContextMut<'_, InstanceState>, params| {
        let state = store.data_mut();
        let Some(api) = &mut state.api else { wasmtime::bail!("a module ran outside a call") };
        let mut call = HostCall {
            api,
            random: &mut state.random,
            speech_reader: &mut state.speech_reader,
            fuel: CALL_FUEL,
            kept_bytes: 0,
        };
        let returned = function(&mut call, params)?;
        let HostCall { fuel, kept_bytes, .. } = call;
        state.add_output(kept_bytes)?;

        let available = store.get_fuel()?;
        store.set_fuel(available.saturating_sub(fuel))?;
        if fuel > available {
            return Err(Trap::OutOfFuel.into());
        }
        Ok(returned)
    })
}
