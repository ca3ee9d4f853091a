//! Reading nets, and writing files so that a stopped run leaves the old one whole.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use engine::net::weights::Weights;

pub(crate) fn read_net(path: &Path) -> Result<Weights> {
    let read = || anyhow::Ok(Weights::from_bytes(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read the net {path:?}"))
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let temporary = path.with_added_extension("draft");
    fs::write(&temporary, bytes)
        .and_then(|()| fs::rename(&temporary, path))
        .with_context(|| format!("cannot write {path:?}"))
}
