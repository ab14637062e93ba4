//! The release feed, which says what the newest ccl is.

use ccl_error::Result;
use ccl_files::disk;
use semver::Version;
use serde::Deserialize;

use crate::error::FEED_INVALID;
use crate::{Fetcher, web_url};

const MAX_FEED_BYTES: u64 = 64 << 10;

#[derive(Deserialize)]
struct Feed {
    latest: Version,
}

/// The feed's release, if it is newer than `running` and not a pre-release. Only its three numbers are
/// returned, so no text of the feed's reaches an agent.
pub fn newer_release(fetcher: &Fetcher, feed: &str, running: &Version) -> Result<Option<Version>> {
    let feed = &web_url(feed).map_err(|cause| FEED_INVALID.because(cause))?;
    let Feed { latest } = disk::parse_versioned(&fetcher.get(feed, MAX_FEED_BYTES)?, &FEED_INVALID)?;
    let numbers = Version::new(latest.major, latest.minor, latest.patch);
    Ok((latest.pre.is_empty() && numbers > *running).then_some(numbers))
}
