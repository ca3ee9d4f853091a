//! `uttt backup` and `uttt restore`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use server::DbArgs;
use uttt_core::text::pluralize;

#[derive(clap::Args)]
pub struct Backup {
    /// The file to write, which must not exist
    file: PathBuf,
    #[command(flatten)]
    db: DbArgs,
}

impl Backup {
    pub fn run(self) -> anyhow::Result<()> {
        let games = store::backup(&self.db.path()?, &self.file)?;
        Ok(writeln!(io::stdout(), "Copied {} to {}.", pluralize(games, "game"), self.file.display())?)
    }
}

#[derive(clap::Args)]
pub struct Restore {
    /// A backup, which is left as it is
    file: PathBuf,
    #[command(flatten)]
    db: DbArgs,
}

impl Restore {
    pub fn run(self) -> anyhow::Result<()> {
        let path = self.db.path()?;
        let restored = store::restore(&path, &self.file)?;
        let mut out = io::stdout();
        writeln!(out, "Restored {} to {}.", pluralize(restored.games, "game"), path.display())?;
        if let Some(replaced) = restored.replaced {
            writeln!(out, "The former database is kept as {}.", replaced.display())?;
            writeln!(out, "Give that to `uttt import` to add the games played since the backup.")?;
        }
        Ok(())
    }
}
