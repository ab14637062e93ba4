//! The custom section that holds a manifest.

use std::io::{BufReader, Cursor, Read, Seek};
use std::ops::Range;

use wasm_encoder::{ComponentSection, CustomSection};
use wasmparser::{BinaryReader, Parser};

use crate::{MAX_FILE_BYTES, MAX_MANIFEST_BYTES, MAX_SECTIONS, Manifest, ManifestError, packages};

pub const SECTION_NAME: &str = "ccl.manifest";

const CUSTOM_SECTION_ID: u8 = 0;
const PREAMBLE_BYTES: u64 = 8;
/// A section's id, its size and the length of its name (five bytes each at most), and our name.
const HEADER_BYTES: u64 = 11 + SECTION_NAME.len() as u64;

/// Where the manifest is in a file.
struct ManifestSection {
    whole: Range<u64>,
    json: Range<u64>,
}

/// The component with this manifest in place of any that it had. The optional packages that the
/// component imports are added to its `requires`.
pub fn embed(component: &[u8], manifest: &Manifest) -> Result<Vec<u8>, ManifestError> {
    let mut module = component.to_vec();
    let old_section = find(&mut BufReader::new(Cursor::new(component)), component.len() as u64)?;
    if let Some(ManifestSection { whole, .. }) = old_section {
        module.drain(whole.start as usize..whole.end as usize);
    }
    let mut manifest = manifest.clone();
    manifest.requires.extend(packages::imported_by(component));
    let json = manifest.to_json()?;
    CustomSection { name: SECTION_NAME.into(), data: json.into() }.append_to_component(&mut module);
    // Reading it back checks the limits on the file and on the manifest.
    read(Cursor::new(&module), module.len() as u64)?;
    Ok(module)
}

pub(crate) fn read(file: impl Read + Seek, file_bytes: u64) -> Result<Manifest, ManifestError> {
    let mut file = BufReader::with_capacity(512, file);
    let json = find(&mut file, file_bytes)?.ok_or(ManifestError::Missing)?.json;
    if json.end - json.start > MAX_MANIFEST_BYTES as u64 {
        return Err(ManifestError::ManifestTooLarge);
    }
    file.seek(std::io::SeekFrom::Start(json.start))?;
    Manifest::from_json(&read_up_to(&mut file, json.end - json.start)?)
}

/// Seeks from one section header to the next, because listing a hundred modules must not read all their code.
fn find(
    file: &mut BufReader<impl Read + Seek>,
    file_bytes: u64,
) -> Result<Option<ManifestSection>, ManifestError> {
    if file_bytes > MAX_FILE_BYTES {
        return Err(ManifestError::FileTooLarge);
    }
    match read_up_to(file, PREAMBLE_BYTES)? {
        preamble if Parser::is_component(&preamble) => {}
        preamble if Parser::is_core_wasm(&preamble) => return Err(ManifestError::CoreModule),
        preamble if preamble.starts_with(b"\0asm") => return Err(ManifestError::Truncated),
        _ => return Err(ManifestError::NotWasm),
    }
    let mut start = PREAMBLE_BYTES;
    let mut sections = 0;
    let mut found = None;
    while start < file_bytes {
        sections += 1;
        if sections > MAX_SECTIONS {
            return Err(ManifestError::TooManySections);
        }
        let header = read_up_to(file, HEADER_BYTES)?;
        let mut reader = BinaryReader::new(&header, 0);
        let (Ok(id), Ok(size)) = (reader.read_u8(), reader.read_var_u32()) else {
            return Err(ManifestError::Truncated);
        };
        let end = start + reader.current_position() as u64 + u64::from(size);
        let is_ours = id == CUSTOM_SECTION_ID && reader.read_string().is_ok_and(|name| name == SECTION_NAME);
        let json = start + reader.current_position() as u64..end;
        if end > file_bytes || (is_ours && json.start > end) {
            return Err(ManifestError::Truncated);
        }
        if is_ours {
            if found.is_some() {
                return Err(ManifestError::malformed(format!("there are two `{SECTION_NAME}` sections")));
            }
            found = Some(ManifestSection { whole: start..end, json });
        }
        file.seek_relative((end - start) as i64 - header.len() as i64)?;
        start = end;
    }
    Ok(found)
}

fn read_up_to(file: &mut impl Read, max_bytes: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(max_bytes as usize);
    file.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
