//! Why a request was refused, as the client is told.

use std::borrow::Cow;

use axum::http::StatusCode;
use ccl_error::Code;

#[derive(Clone, Debug)]
pub(crate) struct ApiError {
    pub status: StatusCode,
    pub code: Code,
    pub message: Cow<'static, str>,
}

impl ApiError {
    pub const NO_ACTIVE_GAME: Self =
        Self::new(StatusCode::NOT_FOUND, Code::NoActiveGame, "you are in no game");
    pub const NOT_FOUND: Self =
        Self::new(StatusCode::NOT_FOUND, Code::NotFound, "there is nothing at this path");
    pub const RATE_LIMITED: Self =
        Self::new(StatusCode::TOO_MANY_REQUESTS, Code::RateLimited, "too many requests");
    pub const BUSY: Self = Self::new(StatusCode::SERVICE_UNAVAILABLE, Code::ServerBusy, "the arena is busy");

    pub const fn new(status: StatusCode, code: Code, message: &'static str) -> Self {
        Self { status, code, message: Cow::Borrowed(message) }
    }

    pub const fn conflict(code: Code, message: &'static str) -> Self {
        Self::new(StatusCode::CONFLICT, code, message)
    }

    pub fn invalid(code: Code, message: impl ToString) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, message: message.to_string().into() }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::invalid(Code::BadRequest, message)
    }

    /// The error for a body that axum refused to read.
    pub fn unreadable(status: StatusCode, message: String) -> Self {
        match status {
            StatusCode::PAYLOAD_TOO_LARGE => Self::too_large(),
            _ => Self::bad_request(message),
        }
    }

    pub const fn too_large() -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, Code::PayloadTooLarge, "the request's body is too large")
    }

    pub fn storage(error: impl std::fmt::Display) -> Self {
        tracing::error!(%error, "the arena cannot use its storage");
        let message = format!("the arena cannot use its storage: {error}").into();
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, code: Code::StorageFailed, message }
    }
}

impl From<rusqlite::Error> for ApiError {
    fn from(error: rusqlite::Error) -> Self {
        Self::storage(error)
    }
}
