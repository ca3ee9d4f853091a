//! The flags that name a position.

use std::path::{Path, PathBuf};

use records::{PlayedGame, Reader};
use uttt_core::{Cell, Player, Position, Scoresheet, Variant, text::pluralize};

use crate::failure::usage_error;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Position")]
pub struct PositionArgs {
    /// ultimate (the default), ultimate-count, ultimate-sender, classic, grid:N, grid:N:K, grid:WxH:K or odds-evens
    #[arg(long, value_name = "V")]
    pub variant: Option<Variant>,
    /// Start from this position: ROWS[;SIDE[;BOARD]], as in "XO./.X./...;O"
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    pub position: Option<String>,
    /// Play these moves first, each x,y from 0: "4,4 3,3"
    #[arg(long, value_name = "MOVES")]
    pub moves: Option<String>,
    /// Who moves first on the empty board [default: 1]
    #[arg(long, value_name = "1|2", value_parser = player)]
    pub starter: Option<Player>,
    /// Take it from a game in a run's folder, a file of records, a terminal log or a database
    #[arg(long, value_name = "PATH", conflicts_with_all = ["position", "starter"])]
    pub from: Option<PathBuf>,
    /// Which game there: its id, its number from 1, or last
    #[arg(long, value_name = "GAME")]
    pub game: Option<String>,
    /// The position after this many of its moves [default: the last in which there was a move to make]
    #[arg(long, value_name = "N", requires = "from")]
    pub ply: Option<usize>,
}

fn player(text: &str) -> Result<Player, &'static str> {
    text.parse::<u8>().unwrap_or(0).try_into()
}

impl PositionArgs {
    /// The start position with the moves played.
    pub fn scoresheet(&self) -> anyhow::Result<Scoresheet> {
        self.scoresheet_in(self.recorded_game()?.as_ref())
    }

    /// The game that `--from` names.
    pub fn recorded_game(&self) -> anyhow::Result<Option<PlayedGame>> {
        match (&self.from, &self.game) {
            (Some(path), _) => self.game_at(path).map(Some),
            (None, Some(_)) => {
                Err(usage_error("--game needs the place that holds the game: give --from PATH"))
            }
            (None, None) => Ok(None),
        }
    }

    /// The game that `--game` picks at `path`.
    pub fn game_at(&self, path: &Path) -> anyhow::Result<PlayedGame> {
        let game = Reader { variant: self.variant, ..store::READER }.pick(path, self.game.as_deref());
        let game =
            game.map_err(|error| if error.is_wrong_choice() { usage_error(error) } else { error.into() })?;
        check_variant(path, game.record.variant, self.variant)?;
        Ok(game)
    }

    /// As [`scoresheet`](Self::scoresheet), once the `recorded` game has been read.
    pub fn scoresheet_in(&self, recorded: Option<&PlayedGame>) -> anyhow::Result<Scoresheet> {
        let mut sheet = match recorded {
            Some(game) => self.up_to_ply(&game.sheet)?,
            None => Scoresheet::new(
                Position::start(self.variant.unwrap_or_default(), self.position.as_deref(), self.starter)
                    .map_err(|error| usage_error(format!("--position: {error}")))?,
            ),
        };
        let moves = Cell::parse_list(self.moves.as_deref().unwrap_or_default());
        for (number, cell) in (1..).zip(moves.map_err(|error| usage_error(format!("--moves: {error}")))?) {
            sheet.play(cell).map_err(|error| usage_error(format!("--moves, move {number}: {error}")))?;
        }
        Ok(sheet)
    }

    /// The rest of `game` from `--ply` on, or all of it.
    pub fn after_ply(&self, game: &Scoresheet) -> anyhow::Result<Scoresheet> {
        let Some(ply) = self.ply else { return Ok(game.clone()) };
        let mut rest = Scoresheet::new(*self.up_to_ply(game)?.position());
        game.moves()[ply..].iter().try_for_each(|&cell| rest.play(cell))?;
        Ok(rest)
    }

    fn up_to_ply(&self, game: &Scoresheet) -> anyhow::Result<Scoresheet> {
        let length = game.moves().len();
        let ply = self.ply.unwrap_or(length.saturating_sub(game.result().is_some().into()));
        let Some(moves) = game.moves().get(..ply) else {
            return Err(usage_error(format!(
                "--ply {ply}: the game has only {}",
                pluralize(length as u64, "move")
            )));
        };
        let mut sheet = Scoresheet::new(*game.start());
        moves.iter().try_for_each(|&cell| sheet.play(cell))?;
        Ok(sheet)
    }
}

/// Refuses a `--variant` other than that of the game at `path`.
pub fn check_variant(path: &Path, found: Variant, asked: Option<Variant>) -> anyhow::Result<()> {
    match asked.filter(|asked| *asked != found) {
        None => Ok(()),
        Some(asked) => Err(usage_error(format!(
            "{} is a game of {found}, not {asked}: leave --variant out to replay it",
            path.display()
        ))),
    }
}
