//! The files around a database: their names, which file a name leads to, and putting a new one in place.

use std::{
    fs::{self, File, Metadata},
    io,
    path::{Path, PathBuf},
};

use tempfile::{TempDir, TempPath};

pub(crate) const WAL: &str = "-wal";
pub(crate) const SHM: &str = "-shm";

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The path with its links followed. SQLite keeps the `-wal` and `-shm` files there.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

/// The present time for a file's name. Such names sort by age.
pub(crate) fn timestamp() -> String {
    jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f").to_string()
}

/// Tells one file from another, whatever their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    #[cfg(unix)]
    pub fn of(file: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { device: file.dev(), inode: file.ino() }
    }

    /// Windows lets nobody move or delete a file that SQLite has open, so all files may look alike.
    #[cfg(not(unix))]
    pub fn of(_: &Metadata) -> Self {
        Self { device: 0, inode: 0 }
    }

    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }
}

/// A file that is written under another name, so that it appears whole or not at all.
pub(crate) struct Draft {
    file: TempPath,
    target: PathBuf,
    _folder: TempDir,
}

impl Draft {
    pub fn of(target: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(".uttt-partial-").tempdir_in(folder_of(target))?;
        let file = TempPath::try_from_path(folder.path().join("draft"))?;
        Ok(Self { file, target: target.into(), _folder: folder })
    }

    pub fn path(&self) -> &Path {
        &self.file
    }

    /// Waits until the file is on disk, and gives it the permissions and the owner of `model`.
    pub fn finish(&self, model: Option<&Metadata>) -> io::Result<()> {
        File::options().write(true).open(self.path())?.sync_all()?;
        let Some(model) = model else { return Ok(()) };
        // Only root may give a file away, and some file systems have neither owners nor permissions.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, chown};
            let _ = chown(self.path(), Some(model.uid()), Some(model.gid()));
        }
        if !model.permissions().readonly() {
            let _ = fs::set_permissions(self.path(), model.permissions());
        }
        Ok(())
    }

    /// Gives the file its name, unless another has it.
    pub fn publish(self) -> io::Result<()> {
        self.file.persist_noclobber(&self.target)?;
        // Not every system can sync a folder.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
