//! The play skill, as a bundle that anybody may fetch.

use std::sync::{Arc, LazyLock};

use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use ccl_skills::{Bundle, ENTRY_FILE};
use serde_json::Value;

use super::{App, Shared};
use crate::api_error::ApiError;

/// Its name on the discovery route.
pub(super) const EXTENSION: &str = "skill";
const FILES_PATH: &str = "/api/docs/skill/";

static SKILL: LazyLock<Bundle> = LazyLock::new(Bundle::play_skill);

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/docs/skill.json", get(manifest))
        .route("/api/docs/skill.md", get(async || file(ENTRY_FILE)))
        .route(&format!("{FILES_PATH}{{*path}}"), get(async |Path(path): Path<String>| file(&path)))
}

async fn manifest(State(app): Shared, headers: HeaderMap) -> Result<Json<Value>, ApiError> {
    Ok(Json(SKILL.manifest(&app.options.url_of(FILES_PATH, &headers)?)))
}

fn file(path: &str) -> Result<Response, ApiError> {
    let markdown = SKILL.file(path).ok_or(ApiError::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, "text/markdown; charset=utf-8")], markdown).into_response())
}
