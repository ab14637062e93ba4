//! Agents behind an HTTP endpoint.

mod body;
mod dify;
mod endpoint;
mod openai;
mod stream;
mod toolless;

pub(crate) use self::endpoint::Endpoint;
pub(crate) use self::openai::OpenAi;
pub(crate) use self::toolless::Toolless;
