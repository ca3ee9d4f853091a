//! Wherever games are kept: a run's folder, a file of records, a terminal log or a server's database.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use server::StoreError;
use terminal::{ReadError, RecordText, Records};
use uttt_core::Variant;

use crate::{
    error::{Error, Result},
    folder::GAMES_FILE,
    played_game::PlayedGame,
    text::pluralize,
};

/// The files that hold the games at `path`: itself, a folder's games, or those of the folders in it.
pub fn game_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    } else if path.join(GAMES_FILE).exists() {
        return Ok(vec![path.join(GAMES_FILE)]);
    }
    let folders = fs::read_dir(path).map_err(Error::at(path))?.flatten();
    let mut files: Vec<PathBuf> =
        folders.map(|folder| folder.path().join(GAMES_FILE)).filter(|file| file.exists()).collect();
    files.sort();
    if files.is_empty() {
        return Err(Error::Failed(format!("{} holds no {GAMES_FILE}", path.display())));
    }
    Ok(files)
}

/// The records in one file, or on standard input for `-`. `variant` is that of a terminal log which names none.
pub fn open_records(file: &Path, variant: Option<Variant>) -> Result<Records<'static>, ReadError> {
    if file.as_os_str() == "-" {
        return terminal::read_records(io::stdin(), variant);
    }
    // Looking into a pipe would use up its start.
    let games = match file.is_file().then(|| server::stored_games(file)) {
        None | Some(Err(StoreError::NotOurs(_))) => {
            return terminal::read_records(File::open(file)?, variant);
        }
        Some(games) => games.map_err(|error| ReadError::File(error.to_string()))?,
    };
    Ok(Box::new((1_u64..).zip(games).map(|(number, json)| match json {
        Ok(json) => Ok(RecordText { json, place: format!("game {number}") }),
        Err(missing @ StoreError::Unreadable(_)) => {
            Err(ReadError::Record { place: "damaged".into(), why: missing.to_string() })
        }
        Err(error) => Err(ReadError::File(error.to_string())),
    })))
}

fn failure_in(file: &Path) -> impl Fn(ReadError) -> Error {
    move |error| Error::Failed(format!("{}: {error}", file.display()))
}

/// Hands each record of `file` to `take`. If the file ends in half a record, returns a note that says so.
fn visit_texts(
    file: &Path,
    variant: Option<Variant>,
    mut take: impl FnMut(RecordText) -> Result<()>,
) -> Result<Option<String>> {
    for text in open_records(file, variant).map_err(failure_in(file))? {
        match text {
            Err(ReadError::CutOff(_)) => {
                return Ok(Some(format!(
                    "The last line of {} was cut off, and did not count.",
                    file.display()
                )));
            }
            text => take(text.map_err(failure_in(file))?)?,
        }
    }
    Ok(None)
}

/// Hands each game of `file` and its text to `take`. If the file ends in half a record, returns a note that says so.
pub(crate) fn visit_games(
    file: &Path,
    mut take: impl FnMut(PlayedGame, &RecordText) -> Result<()>,
) -> Result<Option<String>> {
    visit_texts(file, None, |text| take(PlayedGame::read(&text).map_err(failure_in(file))?, &text))
}

/// The game at `path` that `choice` names: by its id, by its number from 1, or as `last`. With no choice there must
/// be only one.
pub fn pick_game(path: &Path, choice: Option<&str>, variant: Option<Variant>) -> Result<PlayedGame> {
    let choice = choice.map(str::trim);
    let number = choice.and_then(|choice| choice.parse::<u64>().ok());
    let wants_last = choice.is_none_or(|choice| choice.eq_ignore_ascii_case("last"));
    let quoted_id = choice.map(|id| serde_json::Value::from(id).to_string());
    let mut count = 0;
    let mut by_id = None;
    let mut by_place = None;
    for file in game_files(path)? {
        visit_texts(&file, variant, |text| {
            count += 1;
            if by_id.is_none() && quoted_id.as_ref().is_some_and(|id| text.json.contains(id)) {
                let game = PlayedGame::read(&text).map_err(failure_in(&file))?;
                by_id = Some(game).filter(|game| Some(game.record.id.as_str()) == choice);
            }
            if wants_last || number == Some(count) {
                by_place = Some((text, file.clone()));
            }
            Ok(())
        })?;
    }
    let holds = format!("{} holds {}", path.display(), pluralize(count, "game"));
    let how = "--game takes an id, a number from 1, or last";
    match (by_id, by_place, choice) {
        (Some(game), ..) => Ok(game),
        _ if count == 0 => Err(Error::Failed(holds)),
        (_, _, None) if count > 1 => Err(Error::Usage(format!("{holds}, so pick one: {how}"))),
        (_, Some((text, file)), _) => PlayedGame::read(&text).map_err(failure_in(&file)),
        (_, None, choice) => {
            Err(Error::Usage(format!("{holds}, and none is {}: {how}", choice.unwrap_or_default())))
        }
    }
}
