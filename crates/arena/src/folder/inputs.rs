//! `inputs.json`: the data files that a folder's bots only read, such as weights. A change to one is a change to its bot.
//!
//! They cannot be in a digest, since only the end of a run shows which files a bot leaves alone. Some write their
//! caches as they exit.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use runner::DataFiles;
use serde::{Deserialize, Serialize};

use super::history::History;
use crate::{
    error::{Error, Result},
    plan::Plan,
};

const INPUTS_FILE: &str = "inputs.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// By player, the name and the digest of each file that no run has seen written.
    players: BTreeMap<String, BTreeMap<String, String>>,
}

pub(crate) struct Inputs<'a> {
    plan: &'a Plan,
    path: PathBuf,
    stored: Stored,
    /// Each entrant's, as they were before any bot started.
    data: Vec<DataFiles>,
}

impl<'a> Inputs<'a> {
    /// Refuses an entrant that has games in `history`, and an input that is no longer what it played them with.
    pub fn check(plan: &'a Plan, out: &Path, history: &History<'_>) -> Result<Self> {
        let path = out.join(INPUTS_FILE);
        let mut stored = read(&path).map_err(Error::at(&path))?;
        stored.players.retain(|name, _| history.has_games(name));
        let data: Vec<_> = plan.entrants.iter().map(DataFiles::of).collect();
        for (entrant, name) in plan.names.iter().enumerate() {
            let Some(before) = stored.players.get(name.as_str()) else { continue };
            for (file, digest) in data[entrant].untouched() {
                if before.get(&file).is_some_and(|before| *before != digest) {
                    let file = plan.entrants[entrant].directory().unwrap_or_default().join(file);
                    return Err(history.refuse(entrant, format!("{} is different", file.display())));
                }
            }
        }
        Ok(Self { plan, path, stored, data })
    }

    /// Notes what the bots have left alone. They must all have ended.
    pub fn save(mut self) -> Result<()> {
        for (name, data) in self.plan.names.iter().zip(&self.data) {
            let untouched = data.untouched();
            let inputs = self.stored.players.entry(name.to_string()).or_insert_with(|| untouched.clone());
            inputs.retain(|file, _| untouched.contains_key(file));
        }
        let write = || {
            let draft = self.path.with_extension("new");
            fs::write(&draft, serde_json::to_vec(&self.stored)?)?;
            fs::rename(draft, &self.path)
        };
        write().map_err(Error::at(&self.path))
    }
}

fn read(path: &Path) -> io::Result<Stored> {
    if !path.exists() {
        return Ok(Stored { format: FORMAT, players: BTreeMap::new() });
    }
    let stored: Stored = serde_json::from_slice(&fs::read(path)?)?;
    if stored.format > FORMAT {
        Err(io::Error::other("a later version of uttt wrote it"))
    } else {
        Ok(stored)
    }
}
