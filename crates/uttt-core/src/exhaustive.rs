//! Exhaustive forms of [`Variant`] and [`Position`], for uttt's own crates.
//!
//! This module and the `kind` methods are outside the compatibility promise: a new variant adds to these enums. That
//! is their purpose. Code that matches on them with no `_` arm fails to compile until it handles the new variant.
//!
//! ```
//! use uttt_core::{Player, Position, Variant, exhaustive::PositionKind};
//!
//! let position = Position::new(Variant::Classic, Player::X);
//! let line_length = match position.kind() {
//!     PositionKind::Grid(grid) => grid.k(),
//!     PositionKind::Ultimate(_) | PositionKind::OddsEvens(_) => 3,
//! };
//! assert_eq!(line_length, 3);
//! ```

use crate::{Grid, GridSize, OddsEvens, Position, Ultimate, Variant};

/// A [`Variant`] that can be matched exhaustively.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantKind {
    Ultimate,
    UltimateCount,
    UltimateSender,
    Classic,
    Grid(GridSize),
    OddsEvens,
}

/// A borrowed [`Position`] that can be matched exhaustively.
#[derive(Clone, Copy, Debug)]
pub enum PositionKind<'a> {
    Ultimate(&'a Ultimate),
    Grid(&'a Grid),
    OddsEvens(&'a OddsEvens),
}

impl Variant {
    #[doc(hidden)]
    #[inline]
    pub const fn kind(self) -> VariantKind {
        match self {
            Self::Ultimate => VariantKind::Ultimate,
            Self::UltimateCount => VariantKind::UltimateCount,
            Self::UltimateSender => VariantKind::UltimateSender,
            Self::Classic => VariantKind::Classic,
            Self::Grid(size) => VariantKind::Grid(size),
            Self::OddsEvens => VariantKind::OddsEvens,
        }
    }
}

impl Position {
    #[doc(hidden)]
    #[inline]
    pub const fn kind(&self) -> PositionKind<'_> {
        match self {
            Self::Ultimate(game) => PositionKind::Ultimate(game),
            Self::Grid(game) => PositionKind::Grid(game),
            Self::OddsEvens(game) => PositionKind::OddsEvens(game),
        }
    }
}
