//! What every handler reads from a request, and the envelope of its reply.

use std::sync::{Arc, PoisonError};

use axum::Json;
use axum::body::Bytes;
use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use ccl_error::Code;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::App;
use crate::api_error::ApiError;
use crate::secret;
use crate::store::AccountId;

pub(super) type Reply<T> = Result<Data<T>, ApiError>;

pub(super) struct Data<T>(pub T);

/// The account whose key a request bears.
pub(super) struct Caller(pub AccountId);

/// A JSON body, whatever its declared type. An empty one is `{}`.
pub(super) struct Body<T>(pub T);

pub(super) struct Query<T>(pub T);

impl<T: Serialize> IntoResponse for Data<T> {
    fn into_response(self) -> Response {
        Json(json!({ "success": true, "data": self.0 })).into_response()
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let reply = json!({ "success": false, "error": { "code": self.code, "message": self.message } });
        (self.status, Json(reply)).into_response()
    }
}

impl App {
    pub(super) fn account_of(&self, key: &secret::KeyHash) -> Option<AccountId> {
        self.keys.read().unwrap_or_else(PoisonError::into_inner).get(key).copied()
    }

    pub(super) fn authenticate(&self, key: Option<&str>) -> Result<AccountId, ApiError> {
        let account = key.and_then(|key| self.account_of(&secret::hash(key.trim())));
        let unknown =
            ApiError::new(StatusCode::UNAUTHORIZED, Code::Unauthorized, "the key is missing or unknown");
        let account = account.ok_or(unknown)?;
        self.requests.admit(account)?;
        Ok(account)
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(key)
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        app.authenticate(bearer(&parts.headers)).map(Self)
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        axum::extract::Query::try_from_uri(&parts.uri)
            .map(|query| Self(query.0))
            .map_err(ApiError::bad_request)
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|error| ApiError::unreadable(error.status(), error.body_text()))?;
        let text = String::from_utf8_lossy(&bytes);
        let value = ccl_wire::parse(if text.trim().is_empty() { "{}" } else { &text });
        value.and_then(ccl_wire::from_value).map(Self).map_err(ApiError::bad_request)
    }
}

impl From<MultipartError> for ApiError {
    fn from(error: MultipartError) -> Self {
        Self::unreadable(error.status(), error.body_text())
    }
}

impl From<MultipartRejection> for ApiError {
    fn from(error: MultipartRejection) -> Self {
        Self::unreadable(error.status(), error.body_text())
    }
}
