//! Pictures and snapshots, in an object store.

use crate::{Error, Result};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
use reprise_domain::ids::AttemptId;

const PREFIX: &str = "evidence/";

pub struct Evidence(Box<dyn ObjectStore>);

impl Evidence {
    pub fn in_folder(folder: &std::path::Path) -> Result<Self> {
        Ok(Self(Box::new(LocalFileSystem::new_with_prefix(folder)?)))
    }

    /// Gives the key, or `None` if there is nothing to store.
    pub async fn put(&self, attempt: &AttemptId, step: u32, extension: &str, bytes: Vec<u8>) -> Result<Option<String>> {
        if bytes.is_empty() {
            return Ok(None);
        }
        // An attempt's id is its run's and a number, which makes one folder for each run.
        let key = format!("{PREFIX}{}-{step}.{extension}", attempt.as_str().replace('.', "/"));
        self.0.put(&Path::from(key.as_str()), bytes.into()).await?;
        Ok(Some(key))
    }

    pub async fn get(&self, key: &str) -> Result<Vec<u8>> {
        let missing = || Error::NotFound(format!("there is no evidence `{key}`"));
        let path = Path::parse(key).ok().filter(|_| key.starts_with(PREFIX)).ok_or_else(missing)?;
        match self.0.get(&path).await {
            Err(object_store::Error::NotFound { .. }) => Err(missing()),
            found => Ok(found?.bytes().await?.into()),
        }
    }
}
