use sha2::{Digest, Sha256};

/// A seed for one part of a game. Hashed, so that a module's seed tells it nothing of the deal.
pub fn derive_seed(seed: u64, purpose: &str, index: u64) -> u64 {
    let hash = Sha256::new()
        .chain_update(seed.to_le_bytes())
        .chain_update(index.to_le_bytes())
        .chain_update(purpose)
        .finalize();
    u64::from_le_bytes(std::array::from_fn(|i| hash[i]))
}
