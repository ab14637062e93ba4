use sha2::{Digest, Sha256};

use crate::api_error::ApiError;

pub(crate) type KeyHash = [u8; 32];

/// Hashes a secret. A key holds 192 random bits, so a fast hash keeps it as safe as a slow one would.
pub(crate) fn hash(secret: &str) -> KeyHash {
    Sha256::digest(secret).into()
}

pub(crate) fn random_bytes<const N: usize>() -> Result<[u8; N], ApiError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| {
        tracing::error!(%error, "the system gives no random numbers");
        ApiError::BUSY
    })?;
    Ok(bytes)
}

pub(crate) fn random_hex<const BYTES: usize>() -> Result<String, ApiError> {
    random_bytes::<BYTES>().map(hex::encode)
}
