use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::api_error::ApiError;

const MAX_TRACKED: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub per_sec: f64,
    pub burst: f64,
}

pub(super) struct Bucket {
    rate: Rate,
    tokens: f64,
    filled_at: Instant,
}

/// A token bucket for each sender.
pub(super) struct Limiter<K> {
    rate: Rate,
    buckets: Mutex<HashMap<K, Bucket>>,
}

impl Rate {
    /// A faster game needs faster players.
    pub fn at_speed(self, speed: f64) -> Self {
        Self { per_sec: self.per_sec * speed.max(1.0), ..self }
    }
}

impl Bucket {
    pub fn new(rate: Rate) -> Self {
        Self { rate, tokens: rate.burst, filled_at: Instant::now() }
    }

    pub fn take(&mut self) -> bool {
        let has_one = self.fill() >= 1.0;
        self.tokens -= f64::from(has_one);
        has_one
    }

    fn fill(&mut self) -> f64 {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.filled_at, now);
        self.tokens = self.rate.burst.min(self.tokens + elapsed.as_secs_f64() * self.rate.per_sec);
        self.tokens
    }
}

impl<K: Eq + Hash> Limiter<K> {
    pub fn new(rate: Rate) -> Self {
        Self { rate, buckets: Mutex::default() }
    }

    pub fn admit(&self, sender: K) -> Result<(), ApiError> {
        let mut buckets = self.buckets.lock().unwrap_or_else(PoisonError::into_inner);
        if buckets.len() >= MAX_TRACKED && !buckets.contains_key(&sender) {
            buckets.retain(|_, bucket| bucket.fill() < self.rate.burst);
            if buckets.len() >= MAX_TRACKED {
                return Err(ApiError::BUSY);
            }
        }
        let has_one = buckets.entry(sender).or_insert_with(|| Bucket::new(self.rate)).take();
        if has_one { Ok(()) } else { Err(ApiError::RATE_LIMITED) }
    }
}
