use std::path::Path;
use std::sync::Arc;

use rusqlite::Result;
use tokio::sync::Mutex;

use super::Db;
use crate::api_error::ApiError;

/// A second connection for reads that could be long, so that no tick waits for them.
pub(crate) struct Reader(Arc<Mutex<Option<Db>>>);

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new(Some(Db::open_read_only(path)?)))))
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T, ApiError> {
        let db = self.0.clone().lock_owned().await;
        let read = tokio::task::spawn_blocking(move || Ok(query(db.as_ref().ok_or(ApiError::BUSY)?)?));
        read.await.map_err(ApiError::storage)?
    }

    /// Closes this connection. The writer must close last, so that it leaves the database as one file.
    pub async fn close(&self) {
        self.0.lock().await.take();
    }
}
