//! Pictures and snapshots, in an object store.

use crate::error::{Error, Result};
use object_store::aws::AmazonS3Builder;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use reprise_domain::styles;
use reprise_language::ids::{AttemptId, RunId};
use std::collections::HashMap;
use std::time::Duration;
use url::Url;

const PREFIX: &str = "evidence/";

const SHEETS: &str = "sheets";
const MOST_SHEETS: usize = 200;

pub struct EvidenceStore(Box<dyn ObjectStore>);

impl EvidenceStore {
    pub fn in_folder(folder: &std::path::Path) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        Ok(Self(Box::new(LocalFileSystem::new_with_prefix(folder)?.with_automatic_cleanup(true))))
    }

    /// Opens the store at `s3://bucket/prefix`, which is configured by the `AWS_…` environment variables.
    pub fn in_s3(url: &Url) -> Result<Self> {
        // One retry is enough, because a runner sends its report again for as long as it takes.
        let retry = RetryConfig { max_retries: 1, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
        let bucket = AmazonS3Builder::from_env().with_url(url.as_str()).with_retry(retry).build()?;
        Ok(Self(Box::new(PrefixStore::new(bucket, url.path().trim_matches('/')))))
    }

    /// Checks that a file can be written to the store, read back and deleted.
    pub async fn check(&self) -> Result<()> {
        let key = format!("{PREFIX}check-{}", crate::names::random_name(12));
        self.put(&key, b"check".to_vec()).await?;
        self.get(&key).await?;
        self.delete(&key).await
    }

    pub async fn put(&self, key: &str, bytes: Vec<u8>) -> Result<()> {
        Ok(self.0.put(&Path::from(key), bytes.into()).await.map(drop)?)
    }

    pub async fn get(&self, key: &str) -> Result<Vec<u8>> {
        let missing = || Error::NotFound(format!("there is no evidence `{key}`"));
        let path = Path::parse(key).ok().filter(|_| key.starts_with(PREFIX)).ok_or_else(missing)?;
        match self.0.get(&path).await {
            Err(object_store::Error::NotFound { .. }) => Err(missing()),
            found => Ok(found?.bytes().await?.into()),
        }
    }

    /// Returns a snapshot with those of its style sheets put in whose address or name is wanted.
    pub async fn with_sheets(&self, run: &RunId, snapshot: &str, is_wanted: fn(&str) -> bool) -> String {
        let read = async |address: String| {
            let css = self.get(&sheet_key(run, &address)).await.ok()?;
            Some((address, String::from_utf8_lossy(&css).into_owned()))
        };
        let wanted = Vec::from_iter(
            styles::wanted(snapshot).into_iter().filter(|address| is_wanted(address)).take(MOST_SHEETS).map(read),
        );
        let sheets: HashMap<String, String> = futures::future::join_all(wanted).await.into_iter().flatten().collect();
        styles::fill(snapshot, |address| sheets.get(address).map(String::as_str))
    }

    pub async fn delete_sheets(&self, run: &RunId) -> Result<()> {
        for sheet in self.0.list_with_delimiter(Some(&format!("{PREFIX}{run}/{SHEETS}").into())).await?.objects {
            self.delete(sheet.location.as_ref()).await?;
        }
        Ok(())
    }

    pub async fn delete(&self, key: &str) -> Result<()> {
        match self.0.delete(&Path::from(key)).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            deleted => Ok(deleted?),
        }
    }
}

/// Returns the key of a step's file. An attempt's id is its run's id, a dot and a number, so turning the dot into a
/// slash gives each run one folder.
pub fn key(attempt: &AttemptId, step: u32, extension: &str) -> String {
    format!("{PREFIX}{}-{step}.{extension}", attempt.as_str().replace('.', "/"))
}

/// Returns the key of a style sheet, an image or a font, which all of a run's snapshots share. A snapshot that is opened as a file imports
/// the page's own sheets by their names.
pub fn sheet_key(run: &RunId, address: &str) -> String {
    let digest = crate::vault::hash(address.as_bytes());
    let extension = if address.starts_with(styles::FILE) { "txt" } else { "css" };
    format!("{PREFIX}{run}/{SHEETS}/{}.{extension}", if styles::is_own(address) { address } else { &digest[..24] })
}

pub fn run_of(key: &str) -> RunId {
    key.split('/').nth(1).unwrap_or_default().into()
}
