//! Merging the shards of a run.

use std::path::{Path, PathBuf};

use ccl_error::{Code, Error, Result};
use ccl_lab::{Report, ShardFile, Standings};

use crate::text::plain;
use crate::workspace::files;

/// Holds the longest run, of a million games, even as UTF-16.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// Takes files of one shard or many, and folders of such files. It also gives the number of shards.
/// With `page`, it draws a league's standings there.
pub fn merge(paths: &[PathBuf], page: Option<&Path>) -> Result<(Report, usize)> {
    let mut shards = Vec::new();
    for given in paths {
        for path in if given.is_dir() { json_files(given)? } else { vec![given.clone()] } {
            let name = path.display().to_string();
            let found = ShardFile::parse_all(&files::read_text_up_to(&path, MAX_FILE_BYTES)?);
            let found = found.map_err(|error| on_one_line(Error::from(error).about(&name)))?;
            shards.extend(found.into_iter().map(|shard| (name.clone(), shard)));
        }
    }
    let count = shards.len();
    let report = Report::merge(shards).map_err(|error| on_one_line(error.into()))?;
    match (page, &report.standings) {
        (Some(page), Standings::League(standings)) => {
            super::league::write_page(page, standings, Some(&report.agents), report.games.len(), &[])?
        }
        (Some(_), Standings::Run(_)) => {
            return Err(Error::usage("`--html` draws a league, and these shards are of a run"));
        }
        (None, _) => {}
    }
    Ok((report, count))
}

/// These errors quote the files.
fn on_one_line(error: Error) -> Error {
    Error { message: plain(&error.message), ..error }
}

/// Windows shells leave `*.json` to the program, so a folder stands for it.
fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = files::with_extension(folder, "json")?;
    if paths.is_empty() {
        let message = format!("{} holds no `.json` file", folder.display());
        return Err(Error::new(Code::ShardMissing, message, "Name the shards' files."));
    }
    Ok(paths)
}
