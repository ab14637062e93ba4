//! The spectator page, and the reel that it shows. The page's source is in `page/`.
//!
//! Internal to ccl. It opens no file or socket.
//!
//! A reel is a list of [`Entry`]. The server makes one as a game goes on, and a recording can be
//! turned into one, so the same page shows both.

mod entry;
mod inspector;
mod recorded;
mod reel;
mod story;

use std::io::{self, BufWriter};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderStringWriter;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

pub use entry::Entry;
pub use recorded::{LiveInspection, inspection_of, reel_of};
pub use reel::Reel;
pub use story::{false_claims, story_of};

/// The page without a reel. It fetches one from the server that it came from.
pub const LIVE_PAGE: &str = include_str!("../../../page/built/page.html");

const EMPTY_SLOT: &str = "<template id=\"reel\">";

/// The page with a reel inside, as one file that needs no network. The reel is base64, so none of its text
/// can be mistaken for markup.
pub fn replay_page(entries: &[impl Serialize]) -> String {
    let pack = || -> io::Result<String> {
        let text = EncoderStringWriter::new(&BASE64_STANDARD);
        let mut packed = BufWriter::new(GzEncoder::new(text, Compression::default()));
        serde_json::to_writer(&mut packed, entries)?;
        Ok(packed.into_inner()?.finish()?.into_inner())
    };
    let packed = pack().expect("a reel is plain data, and writing to memory cannot fail");
    LIVE_PAGE.replacen(EMPTY_SLOT, &format!("{EMPTY_SLOT}{packed}"), 1)
}
