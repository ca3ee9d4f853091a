//! A position of whichever variant was picked at run time.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{
    Cell, Game, Grid, IllegalMove, NotationError, OddsEvens, Outcome, Player, Ultimate, Variant,
    cell_set::CellSet, notation::Fields, ultimate::Rule,
};

/// A position of any variant.
///
/// It is a [`Game`] itself. A search is faster if it matches once and is generic over what is inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// `ultimate`, `ultimate-count` and `ultimate-sender`.
    Ultimate(Ultimate),
    /// `classic` and `grid:…`.
    Grid(Grid),
    /// `odds-evens`.
    OddsEvens(OddsEvens),
}

/// Evaluates `$body` with `$game` bound to the game inside `$position`.
macro_rules! dispatch {
    ($position:expr, $game:ident => $body:expr) => {
        match $position {
            $crate::Position::Ultimate($game) => $body,
            $crate::Position::Grid($game) => $body,
            $crate::Position::OddsEvens($game) => $body,
        }
    };
}
pub(crate) use dispatch;

impl Position {
    /// The empty board, with `starter` to move.
    pub fn new(variant: Variant, starter: Player) -> Self {
        match variant {
            Variant::Ultimate => Self::Ultimate(Ultimate::new(Rule::Plain, starter)),
            Variant::UltimateCount => Self::Ultimate(Ultimate::new(Rule::Count, starter)),
            Variant::UltimateSender => Self::Ultimate(Ultimate::new(Rule::Sender, starter)),
            Variant::Classic => Self::Grid(Grid::classic(starter)),
            Variant::Grid(size) => Self::Grid(Grid::new(size, starter)),
            Variant::OddsEvens => Self::OddsEvens(OddsEvens::new(starter)),
        }
    }

    /// Reads `ROWS[;SIDE[;BOARD]]`, and refuses a position that breaks the rules.
    ///
    /// ```
    /// use uttt_core::{Position, Variant};
    ///
    /// let position = Position::parse(Variant::Classic, "xox/oxo/ X ")?;
    /// assert_eq!(position.to_string(), "XOX/OXO/.X.;O");
    /// assert!(Position::parse(Variant::Classic, "XXX/.../...").is_err());
    /// # Ok::<(), uttt_core::NotationError>(())
    /// ```
    pub fn parse(variant: Variant, notation: &str) -> Result<Self, NotationError> {
        Self::start(variant, Some(notation), None)
    }

    /// Where a game starts: at `notation`, or else on the empty board. `starter` is X by default, and
    /// counts only where the notation leaves open who is to move.
    pub fn start(
        variant: Variant,
        notation: Option<&str>,
        starter: Option<Player>,
    ) -> Result<Self, NotationError> {
        let empty = Self::new(variant, starter.unwrap_or(Player::X));
        let Some(notation) = notation else { return Ok(empty) };
        let fields = Fields::split(notation, empty.to_move())?;
        match empty {
            Self::Ultimate(empty) => empty.parse(&fields).map(Self::Ultimate),
            Self::Grid(empty) => empty.parse(&fields).map(Self::Grid),
            Self::OddsEvens(_) => OddsEvens::parse(&fields).map(Self::OddsEvens),
        }
    }

    /// The number of the [mirror image](Game::mirrored) that stands for all of them: the one whose notation sorts first.
    pub fn canonical_image(&self) -> usize {
        (0..8).min_by_key(|&image| self.mirrored(image).to_string()).unwrap_or(0)
    }

    /// The result of a game that has come here in `plies` actions. It is a draw at the variant's move limit.
    #[inline]
    pub fn outcome_at(&self, plies: usize) -> Option<Outcome> {
        self.outcome().or_else(|| self.variant().is_at_move_limit(plies).then_some(Outcome::Draw))
    }

    /// The position inside, if the variant is one of the ultimate ones.
    pub fn as_ultimate(&self) -> Option<&Ultimate> {
        match self {
            Self::Ultimate(game) => Some(game),
            Self::Grid(_) | Self::OddsEvens(_) => None,
        }
    }

    /// The position inside, if the variant is `odds-evens`.
    pub fn as_odds_evens(&self) -> Option<&OddsEvens> {
        match self {
            Self::OddsEvens(game) => Some(game),
            Self::Ultimate(_) | Self::Grid(_) => None,
        }
    }
}

impl Game for Position {
    #[inline]
    fn variant(&self) -> Variant {
        dispatch!(self, game => game.variant())
    }

    #[inline]
    fn to_move(&self) -> Player {
        dispatch!(self, game => game.to_move())
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        dispatch!(self, game => game.outcome())
    }

    #[inline]
    fn moves(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + use<> {
        match self {
            Self::Ultimate(game) => CellSet::from_bits(game.move_bits(), 9),
            Self::Grid(game) => game.move_set(),
            Self::OddsEvens(game) => game.move_set(),
        }
    }

    #[inline]
    fn mark(&self, cell: Cell) -> Option<Player> {
        dispatch!(self, game => game.mark(cell))
    }

    fn line(&self) -> Vec<Cell> {
        dispatch!(self, game => game.line())
    }

    fn mirrored(&self, image: usize) -> Self {
        let mut position = *self;
        dispatch!(&mut position, game => *game = game.mirrored(image));
        position
    }

    fn check(&self, cell: Cell) -> Result<(), IllegalMove> {
        dispatch!(self, game => game.check(cell))
    }

    #[inline]
    fn play_unchecked(&mut self, cell: Cell) {
        dispatch!(self, game => game.play_unchecked(cell));
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        dispatch!(self, game => game.fmt(f))
    }
}

/// As its variant and its notation.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.variant(), self.to_string()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (variant, notation) = <(Variant, String)>::deserialize(deserializer)?;
        Self::parse(variant, &notation).map_err(de::Error::custom)
    }
}
