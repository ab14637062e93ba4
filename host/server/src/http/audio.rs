//! Uploaded speech, kept as files beside the database.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use axum::Extension;
use axum::body::Body;
use axum::extract::multipart::MultipartRejection;
use axum::extract::{self, Multipart, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use ccl_error::Code;
use ccl_wire::lobby::Uploaded;
use tokio_util::io::ReaderStream;

use super::addresses::Peer;
use super::exchange::{Caller, Data, Reply};
use super::{App, Shared};
use crate::api_error::ApiError;
use crate::secret::random_hex;

pub(super) const MAX_AUDIO_BYTES: usize = 10 << 20;
/// Past any of these limits, the oldest files are deleted.
const MAX_KEPT_AGE: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_KEPT_BYTES: u64 = 512 << 20;
const MAX_KEPT_FILES: usize = 5000;
const ID_BYTES: usize = 16;
const FORMATS: [(&str, &str); 5] = [
    ("mp3", "audio/mpeg"),
    ("wav", "audio/wav"),
    ("m4a", "audio/mp4"),
    ("ogg", "audio/ogg"),
    ("webm", "audio/webm"),
];

pub(super) async fn upload(
    State(app): Shared,
    Caller(account): Caller,
    headers: HeaderMap,
    form: Result<Multipart, MultipartRejection>,
) -> Reply<Uploaded> {
    app.uploads.admit(account)?;
    let _slot = app.upload_slots.try_acquire().map_err(|_| ApiError::BUSY)?;
    let (mut form, api) = (form?, app.options.url_of(ccl_wire::PREFIX, &headers)?);
    while let Some(field) = form.next_field().await? {
        if field.name() != Some("file") {
            continue;
        }
        let unsupported =
            || ApiError::invalid(Code::UnsupportedAudio, "the file must be mp3, wav, m4a, ogg or webm");
        let (_, extension, _) = field.file_name().and_then(split_name).ok_or_else(unsupported)?;
        let audio = field.bytes().await?;
        if audio.len() > MAX_AUDIO_BYTES {
            return Err(ApiError::too_large());
        }
        let name = format!("{}.{extension}", random_hex::<ID_BYTES>()?);
        let audio_url = format!("{api}/audio/{name}");
        let folder = app.audio_folder();
        let saving = tokio::task::spawn_blocking(move || save_audio(&folder, &name, &audio));
        saving.await.map_err(ApiError::storage)?.map_err(ApiError::storage)?;
        return Ok(Data(Uploaded { audio_url }));
    }
    Err(ApiError::bad_request("the form has no `file`"))
}

/// Serves an uploaded file. It takes no key: the URL is given to other players, and cannot be guessed.
pub(super) async fn download(
    State(app): Shared,
    Extension(peer): Extension<Peer>,
    extract::Path(name): extract::Path<String>,
) -> Result<impl IntoResponse, ApiError> {
    app.downloads.admit(peer.0)?;
    let (.., media_type) = split_name(&name).filter(|(id, ..)| is_id(id)).ok_or(ApiError::NOT_FOUND)?;
    let file =
        tokio::fs::File::open(app.audio_folder().join(&name)).await.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => ApiError::NOT_FOUND,
            _ => ApiError::storage(error),
        })?;
    let headers = [(header::CONTENT_TYPE, media_type), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    Ok((headers, Body::from_stream(ReaderStream::new(file))))
}

impl App {
    fn audio_folder(&self) -> PathBuf {
        self.options.database.with_added_extension("audio")
    }
}

/// A file's stem, extension and media type.
fn split_name(name: &str) -> Option<(&str, &'static str, &'static str)> {
    let (stem, given) = name.rsplit_once('.')?;
    let (extension, media_type) = FORMATS.into_iter().find(|(known, _)| given.eq_ignore_ascii_case(known))?;
    Some((stem, extension, media_type))
}

fn is_id(stem: &str) -> bool {
    hex::decode_to_slice(stem, &mut [0; ID_BYTES]).is_ok()
}

fn save_audio(folder: &Path, name: &str, audio: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut kept = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_ours = entry.file_name().to_str().and_then(split_name).is_some_and(|(id, ..)| is_id(id));
        // Another upload may have just removed it.
        if let (true, Ok(file)) = (is_ours, entry.metadata()) {
            kept.push((file.modified()?.elapsed().unwrap_or_default(), file.len(), entry.path()));
        }
    }
    kept.sort();
    let mut bytes = audio.len() as u64;
    for (newer, (age, length, path)) in kept.into_iter().enumerate() {
        bytes += length;
        if (age > MAX_KEPT_AGE || bytes > MAX_KEPT_BYTES || newer + 1 >= MAX_KEPT_FILES)
            && let Err(error) = fs::remove_file(path)
        {
            tracing::debug!(%error, "an old audio file was not removed");
        }
    }
    fs::write(folder.join(name), audio)
}
