//! Safe writes and safe paths, which the Hub and skills both need for untrusted files.
//!
//! Internal to ccl.

pub mod disk;
mod path;

pub use path::InnerPath;

ccl_error::problems! {
    DOWNLOAD_TOO_LARGE: DownloadTooLarge, "Nothing was changed. Check the address, or tell whoever serves the file.";
    FILE_DAMAGED: FileDamaged, "Repair the file, or move it away to start afresh.";
    FORMAT_TOO_NEW: FormatTooNew, "Update ccl. The file has not been changed.";
    UNSAFE_PATH: UnsafePath, "Nothing was changed. Tell whoever serves it.";
}
