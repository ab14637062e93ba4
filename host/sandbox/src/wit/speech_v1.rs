//! `clawclaw:speech@1.0.0`: the reader of speech.

use ccl_game::Setup;
use ccl_runtime::{Cause, Fault};
use ccl_speech::{Claim, Reader, Table};
use wasmtime::Result;
use wasmtime::component::Linker;

use self::generated::clawclaw::speech::reader as bindings;
use crate::host_call::{HostCall, define};
use crate::state::InstanceState;

mod generated {
    wasmtime::component::bindgen!({ path: "../../wit", world: "speech" });
}

/// Far more than any speech. The wall clock cannot stop the reader, so this bounds its time.
const MAX_TEXT_BYTES: usize = 64 << 10;

/// For making the reader, which an instance does once.
const READER_FUEL: u64 = 20_000;
/// For each byte of text that is read. Ordinary speech takes the reader about 100 ns a byte.
const TEXT_BYTE_FUEL: u64 = 500;
/// The record, its kind and its quote.
const ITEMS_PER_CLAIM: usize = 3;

pub(super) fn link(linker: &mut Linker<InstanceState>) -> Result<()> {
    let interface = &mut linker.instance("clawclaw:speech/reader@1.0.0")?;
    define(interface, "read-claims", |call, (text, speaker): (String, u32)| {
        Ok((read_claims(call, &text, speaker)?,))
    })
}

fn read_claims(call: &mut HostCall<'_>, text: &str, speaker: u32) -> Result<Vec<bindings::Claim>, Fault> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("it asked for the claims in more than {} KiB of text", MAX_TEXT_BYTES >> 10);
        return Err(Fault::new(Cause::Output, message));
    }
    if call.speech_reader.is_none() {
        call.charge(READER_FUEL);
    }
    let reader = call.speech_reader.get_or_insert_with(|| new_reader(call.api.setup()));
    let claims = reader.read(text, speaker);

    call.charge(TEXT_BYTE_FUEL * text.len() as u64);
    call.charge_items(ITEMS_PER_CLAIM * claims.len());
    call.charge_bytes(claims.iter().map(|claim| claim.span.len()).sum());
    Ok(claims.into_iter().map(|claim| to_wit(claim, text)).collect())
}

fn new_reader(setup: &Setup) -> Reader {
    let rooms: Vec<_> = setup.map.rooms().iter().map(|room| room.id.as_str()).collect();
    Reader::new(&Table { names: &setup.names, rooms: &rooms })
}

fn to_wit(claim: Claim, text: &str) -> bindings::Claim {
    bindings::Claim {
        kind: claim.kind.id().to_owned(),
        about: claim.about,
        other: claim.other,
        room: claim.room,
        role: claim.role,
        witnessed: claim.witnessed,
        topic: claim.topic.map(|topic| topic.id().to_owned()),
        source: claim.source,
        quote: text[claim.span].to_owned(),
    }
}
