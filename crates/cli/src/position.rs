//! The flags that name a position.

use uttt_core::{Cell, Player, Position, Scoresheet, Variant};

use crate::failure::usage_error;

#[derive(clap::Args)]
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
}

fn player(text: &str) -> Result<Player, &'static str> {
    text.parse::<u8>().unwrap_or(0).try_into()
}

impl PositionArgs {
    /// The start position with the moves played.
    pub fn scoresheet(&self) -> anyhow::Result<Scoresheet> {
        let variant = self.variant.unwrap_or_default();
        let start = Position::start(variant, self.position.as_deref(), self.starter)
            .map_err(|error| usage_error(format!("--position: {error}")))?;
        let mut sheet = Scoresheet::new(start);
        let moves = Cell::parse_list(self.moves.as_deref().unwrap_or_default());
        for (number, cell) in (1..).zip(moves.map_err(|error| usage_error(format!("--moves: {error}")))?) {
            sheet.play(cell).map_err(|error| usage_error(format!("--moves, move {number}: {error}")))?;
        }
        Ok(sheet)
    }
}
