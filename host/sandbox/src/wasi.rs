//! WASI 0.2, so that components from ordinary toolchains load, with nothing granted.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bytes::Bytes;
use ccl_runtime::Api;
use wasmtime::component::{Linker, ResourceTable};
use wasmtime::{Result, StoreContextMut};
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult, subscribe};
use wasmtime_wasi::{HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxView, WasiView, async_trait};

use crate::memory::MAX_HANDLES;
use crate::state::InstanceState;

const NANOS_PER_MS: u64 = 1_000_000;
const MAX_RANDOM_BYTES: u64 = 64 << 10;
/// Twice the log's allowance for a minute, so that the log sees the excess and counts it.
const MAX_PRINTED_BYTES: usize = 128 << 10;

pub(crate) struct Wasi {
    context: WasiCtx,
    table: ResourceTable,
    clock: GameClock,
    stdout: CapturedOutput,
    stderr: CapturedOutput,
    pub ran_out_of_time: bool,
}

pub(crate) fn link(linker: &mut Linker<InstanceState>) -> Result<()> {
    wasmtime_wasi::p2::add_to_linker_sync(linker)?;
    // A real sleep would block the host, where neither fuel nor the wall clock can end it.
    linker.allow_shadowing(true);
    let mut clock = linker.instance("wasi:clocks/monotonic-clock@0.2.12")?;
    clock.func_wrap("now", |store: StoreContextMut<'_, InstanceState>, ()| {
        let now_ms = store.data().api.as_ref().map_or(0, Api::now_ms);
        Ok((u64::from(now_ms) * NANOS_PER_MS,))
    })?;
    clock.func_wrap("resolution", |_, ()| Ok((NANOS_PER_MS,)))?;
    for name in ["subscribe-duration", "subscribe-instant"] {
        clock.func_wrap(name, |mut store: StoreContextMut<'_, InstanceState>, (_,): (u64,)| {
            let table = store.data_mut().ctx().table;
            let timer = table.push(ElapsedTimer)?;
            Ok((subscribe(table, timer)?,))
        })?;
    }
    Ok(())
}

impl WasiView for InstanceState {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let wasi = self.wasi.get_or_insert_with(|| Box::new(Wasi::new(&mut self.random)));
        let now_ms = self.api.as_ref().map_or(0, Api::now_ms);
        wasi.clock.0.store(now_ms, Ordering::Relaxed);
        // Wasmtime looks at the clock only in loops and on entering a function, so it would never end
        // a long straight run of slow WASI calls. Each of those needs a handle, so dropping the
        // handles makes the next one trap.
        if Instant::now() > self.deadline {
            wasi.table = ResourceTable::new();
            wasi.ran_out_of_time = true;
        }
        WasiCtxView { ctx: &mut wasi.context, table: &mut wasi.table }
    }
}

impl Wasi {
    fn new(random: &mut fastrand::Rng) -> Self {
        let clock = GameClock::default();
        let stdout = CapturedOutput::default();
        let stderr = CapturedOutput::default();
        let context = WasiCtx::builder()
            .stdout(stdout.clone())
            .stderr(stderr.clone())
            .wall_clock(clock.clone())
            .monotonic_clock(clock.clone())
            .secure_random(SeededRng(random.fork()))
            .insecure_random(SeededRng(random.fork()))
            .insecure_random_seed(random.u128(..))
            .max_random_size(MAX_RANDOM_BYTES)
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_HANDLES);
        Self { context, table, clock, stdout, stderr, ran_out_of_time: false }
    }

    pub fn move_output_to_log(&self, api: &mut Api) {
        for (level, printed) in [("info", &self.stdout), ("error", &self.stderr)] {
            let bytes = std::mem::take(&mut *printed.bytes());
            String::from_utf8_lossy(&bytes).lines().for_each(|line| api.log(level, line));
        }
    }
}

/// A timer that is already due, so that a sleep returns at once.
struct ElapsedTimer;

#[async_trait]
impl Pollable for ElapsedTimer {
    async fn ready(&mut self) {}
}

/// Game time, in milliseconds.
#[derive(Clone, Default)]
struct GameClock(Arc<AtomicU32>);

impl HostWallClock for GameClock {
    fn resolution(&self) -> Duration {
        Duration::from_millis(1)
    }

    fn now(&self) -> Duration {
        Duration::from_millis(self.0.load(Ordering::Relaxed).into())
    }
}

impl HostMonotonicClock for GameClock {
    fn resolution(&self) -> u64 {
        NANOS_PER_MS
    }

    fn now(&self) -> u64 {
        u64::from(self.0.load(Ordering::Relaxed)) * NANOS_PER_MS
    }
}

struct SeededRng(fastrand::Rng);

impl rand_core::TryRng for SeededRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.u32(..))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.u64(..))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill(bytes);
        Ok(())
    }
}

/// What the module has printed in this call.
#[derive(Clone, Default)]
struct CapturedOutput(Arc<Mutex<Vec<u8>>>);

impl CapturedOutput {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl IsTerminal for CapturedOutput {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for CapturedOutput {
    /// Only WASI 0.3 uses this, and that is not linked.
    fn async_stream(&self) -> Box<dyn tokio::io::AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }

    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }
}

#[async_trait]
impl Pollable for CapturedOutput {
    async fn ready(&mut self) {}
}

impl OutputStream for CapturedOutput {
    fn write(&mut self, new: Bytes) -> StreamResult<()> {
        let mut bytes = self.bytes();
        let room = MAX_PRINTED_BYTES - bytes.len();
        bytes.extend_from_slice(&new[..new.len().min(room)]);
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(MAX_PRINTED_BYTES)
    }
}
