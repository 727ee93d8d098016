//! Tells whether the process that owns an embedded run is alive, by a file lock that the system drops when it dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// This process's identity as the owner of embedded runs, with the file lock that shows it to be alive.
pub struct Owner {
    pub id: String,
    folder: PathBuf,
    _held: File,
}

impl Owner {
    pub fn register(data: &Path) -> io::Result<Self> {
        let id = crate::names::random_name(12);
        let folder = data.join("owners");
        fs::create_dir_all(&folder)?;
        let held = File::create(folder.join(&id))?;
        held.lock()?;
        Ok(Self { id, folder, _held: held })
    }

    pub fn is_alive(&self, other: &str) -> bool {
        let path = self.folder.join(other);
        match File::open(&path).map(|file| file.try_lock_shared()) {
            Ok(Ok(())) => {
                let _ = fs::remove_file(path);
                false
            }
            Ok(Err(TryLockError::WouldBlock | TryLockError::Error(_))) => true,
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        }
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.folder.join(&self.id));
    }
}

/// Locks the data folder against other processes until the returned file is dropped. This is needed because SQLite does
/// not wait for another process that is still creating the database.
pub fn exclusive(data: &Path) -> io::Result<File> {
    let file = File::create(data.join("history.lock"))?;
    file.lock()?;
    Ok(file)
}
