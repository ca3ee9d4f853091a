//! Reading nets, and writing files so that a stopped run leaves the old one whole.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result};
use engine::net::{Evaluator, Net, weights::Weights};

use crate::format1;

/// A net of any format.
pub(crate) enum StoredNet {
    Format1(Box<format1::Net>),
    Current(Weights),
}

impl StoredNet {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let read = || Self::from_bytes(&fs::read(path)?);
        read().with_context(|| format!("cannot read the net {path:?}"))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(if bytes.starts_with(format1::MAGIC) {
            Self::Format1(Box::new(format1::Net::from_bytes(bytes)?))
        } else {
            Self::Current(Weights::from_bytes(bytes)?)
        })
    }

    pub(crate) fn evaluator(self) -> Box<dyn Evaluator> {
        match self {
            Self::Format1(net) => net,
            Self::Current(weights) => Box::new(Net::new(weights)),
        }
    }
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {path:?}"))
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let temporary = path.with_added_extension("draft");
    let write = || {
        let mut file = File::create(&temporary)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        // Windows renames no file that is open.
        drop(file);
        fs::rename(&temporary, path)
    };
    write().with_context(|| format!("cannot write {path:?}"))
}
