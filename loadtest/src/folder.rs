//! The folders that benchmarks put their projects in.

use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub enum BenchFolder {
    Temporary(TempDir),
    Kept(PathBuf),
}

impl BenchFolder {
    pub fn new(keep: Option<PathBuf>) -> Result<Self> {
        Ok(match keep {
            Some(path) => Self::Kept(std::path::absolute(path)?),
            None => Self::Temporary(TempDir::with_prefix("reprise-loadtest-")?),
        })
    }

    pub fn join(&self, name: &str) -> PathBuf {
        match self {
            Self::Temporary(folder) => folder.path().join(name),
            Self::Kept(folder) => folder.join(name),
        }
    }
}

/// Writes a file, making its folder if need be.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        create(folder)?;
    }
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// Copies the files directly inside `from`. Folders are left behind, since they hold the output of earlier runs.
pub fn copy_files(from: &Path, to: &Path) -> Result<()> {
    create(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        let path = entry.path();
        if path.is_file() {
            fs::copy(&path, to.join(entry.file_name())).with_context(|| format!("cannot copy {}", path.display()))?;
        }
    }
    Ok(())
}

fn create(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}
