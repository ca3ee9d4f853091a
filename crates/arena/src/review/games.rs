//! Finding the games to review, and whose they are.

use std::{
    collections::{BTreeSet, HashSet, VecDeque},
    path::PathBuf,
};

use engine::Spec;
use records::{PlayedGame, Reader};
use runner::Entrant;
use store::READER;
use uttt_core::{names::normalize, text::listed};

use crate::error::{Error, Result, UsageError};

/// Whose moves to review, and in which games.
#[derive(Clone, Debug)]
pub struct ReviewOptions {
    /// The player's name. It may be left out if the games have only one that is not built in.
    pub player: Option<String>,
    /// Only this game: an id, a number from 1, or `last`.
    pub game: Option<String>,
    /// Only this many of the player's latest games.
    pub last: Option<usize>,
    /// The bot for the `ask` commands, in place of the one that the records name.
    pub bot: Option<Entrant>,
    /// The effort for each move.
    pub ms: u32,
}

/// One player's games, oldest first.
pub(super) struct Selection {
    pub player: String,
    pub games: VecDeque<PlayedGame>,
    pub notes: Vec<String>,
}

pub(super) fn select(paths: &[PathBuf], options: &ReviewOptions) -> Result<Selection> {
    let named = options.player.as_deref().map(normalize);
    let mut player = named.clone();
    let mut names = BTreeSet::new();
    let mut ids = HashSet::new();
    let mut games = VecDeque::new();
    let mut notes = Vec::new();
    let mut take = |game: PlayedGame| {
        let seated = || game.record.players.iter().map(|(_, name)| name);
        names.extend(seated().cloned());
        player = player.take().or_else(|| seated().find(|name| !Spec::is_reserved(name)).cloned());
        if seated().any(|name| Some(name) == player.as_ref())
            && ids.insert((game.record.id.clone(), game.record.moves.clone()))
        {
            games.push_back(game);
            games.drain(..options.last.map_or(0, |last| games.len().saturating_sub(last)));
        }
        Ok::<_, Error>(())
    };
    match (paths, &options.game) {
        ([path], Some(choice)) => take(READER.pick(path, Some(choice))?)?,
        (_, Some(_)) => return Err(UsageError::SeveralPlaces.into()),
        (_, None) => notes = READER.visit(&Reader::files(paths)?, |found| take(found.game))?,
    }

    let is_clear = named.is_some() || names.iter().filter(|name| !Spec::is_reserved(name)).count() == 1;
    if let Some(player) = player.filter(|_| is_clear && !games.is_empty()) {
        return Ok(Selection { player, games, notes });
    }
    let place = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let known = listed(&names);
    Err(match named {
        _ if names.is_empty() => Error::NoGames(place),
        Some(name) => UsageError::PlayerWithoutGames { name, place, known }.into(),
        None => UsageError::WhoseMoves(known).into(),
    })
}
