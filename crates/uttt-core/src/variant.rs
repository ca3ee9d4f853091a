//! The names of the games.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Cell;

use crate::text::{quoted, truncate};

/// A set of rules. As text and in JSON it is a name such as `ultimate` or `grid:7x6:4`.
///
/// ```
/// use uttt_core::Variant;
///
/// let variant: Variant = "grid:15x15:5".parse()?;
/// assert_eq!((variant.width(), variant.to_string().as_str()), (15, "grid:15:5"));
/// # Ok::<(), uttt_core::VariantError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Variant {
    /// Nine small boards; three won boards in a line win, and with no line it is a draw.
    #[default]
    Ultimate,
    /// As `Ultimate`, but with no line the player with more boards wins.
    UltimateCount,
    /// As `Ultimate`, but whoever plays towards a closed board picks the opponent's board.
    UltimateSender,
    /// 3×3, three in a row.
    Classic,
    /// K or more in a row on a rectangle.
    Grid(GridSize),
    /// 3×3 with numbers, of which only the last six stay.
    OddsEvens,
}

impl Variant {
    /// Every variant. `grid:15:5` stands for the grids of all sizes.
    ///
    /// ```
    /// use uttt_core::Variant;
    ///
    /// for variant in Variant::ALL {
    ///     assert_eq!(variant.to_string().parse(), Ok(*variant));
    /// }
    /// ```
    pub const ALL: &'static [Self] = &[
        Self::Ultimate,
        Self::UltimateCount,
        Self::UltimateSender,
        Self::Classic,
        Self::Grid(GridSize { width: 15, height: 15, k: 5 }),
        Self::OddsEvens,
    ];

    /// The name, unless it depends on a size.
    const fn fixed_name(self) -> Option<&'static str> {
        match self {
            Self::Ultimate => Some("ultimate"),
            Self::UltimateCount => Some("ultimate-count"),
            Self::UltimateSender => Some("ultimate-sender"),
            Self::Classic => Some("classic"),
            Self::Grid(_) => None,
            Self::OddsEvens => Some("odds-evens"),
        }
    }

    /// The number of columns of cells.
    pub const fn width(self) -> u8 {
        self.sides().0
    }

    /// The number of rows of cells.
    pub const fn height(self) -> u8 {
        self.sides().1
    }

    /// The number of cells.
    pub const fn area(self) -> u32 {
        self.width() as u32 * self.height() as u32
    }

    const fn sides(self) -> (u8, u8) {
        match self {
            Self::Ultimate | Self::UltimateCount | Self::UltimateSender => (9, 9),
            Self::Classic | Self::OddsEvens => (3, 3),
            Self::Grid(size) => (size.width, size.height),
        }
    }

    /// Whether the board is made of nine small boards.
    pub const fn is_ultimate(self) -> bool {
        match self {
            Self::Ultimate | Self::UltimateCount | Self::UltimateSender => true,
            Self::Classic | Self::Grid(_) | Self::OddsEvens => false,
        }
    }

    /// After how many moves a referee calls a draw, where the rules alone may never end the game.
    #[inline]
    pub const fn move_limit(self) -> Option<usize> {
        match self {
            Self::OddsEvens => Some(200),
            Self::Ultimate | Self::UltimateCount | Self::UltimateSender | Self::Classic | Self::Grid(_) => {
                None
            }
        }
    }

    #[inline]
    pub(crate) fn is_at_move_limit(self, plies: usize) -> bool {
        self.move_limit().is_some_and(|limit| plies >= limit)
    }

    /// The number by which a net knows the move `cell`: its place in reading order.
    #[inline]
    pub const fn action(self, cell: Cell) -> usize {
        cell.y as usize * self.width() as usize + cell.x as usize
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Cell::new(x, y)))
    }
}

/// The sides of a grid and the length of a winning line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridSize {
    pub(crate) width: u8,
    pub(crate) height: u8,
    k: u8,
}

impl GridSize {
    pub(crate) const CLASSIC: Self = Self { width: 3, height: 3, k: 3 };

    /// Sides run from 3 to 19, and `k` from 3 to the longer side.
    pub fn new(width: u8, height: u8, k: u8) -> Result<Self, VariantError> {
        if ![width, height].iter().all(|side| (3..=19).contains(side)) {
            return Err(VariantError("a grid's sides must be from 3 to 19".into()));
        }
        let longer = width.max(height);
        if !(3..=longer).contains(&k) {
            return Err(VariantError(format!("on a {width}x{height} grid, K must be from 3 to {longer}")));
        }
        Ok(Self { width, height, k })
    }

    /// How many marks in a row win.
    pub const fn k(self) -> u8 {
        self.k
    }

    fn parse(text: &str) -> Result<Self, VariantError> {
        let number = |digits: &str| {
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                let forms = "write grid:N, grid:N:K or grid:WxH:K, as in grid:7x6:4";
                return Err(VariantError(format!("{} is not a grid size: {forms}", quoted(digits))));
            }
            Ok(digits.parse().unwrap_or(u8::MAX))
        };
        let (sides, k) = text.split_once(':').map_or((text, None), |(sides, k)| (sides, Some(k)));
        let (width, height) = sides.split_once(['x', '×']).unwrap_or((sides, sides));
        let width = number(width)?;
        let height = number(height)?;
        Self::new(width, height, k.map_or(Ok(width.min(height)), number)?)
    }
}

/// A name that is no variant, or a grid that is out of range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct VariantError(String);

/// No variant has a longer name, so no more of a text is copied.
const MAX_NAME_CHARS: usize = 40;

impl FromStr for Variant {
    type Err = VariantError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = truncate(text.trim(), MAX_NAME_CHARS).to_ascii_lowercase().replace('_', "-");
        if let Some(size) = name.strip_prefix("grid:") {
            return GridSize::parse(size).map(Self::Grid);
        }
        let mut all = Self::ALL.iter().copied();
        all.find(|variant| variant.fixed_name() == Some(&name)).ok_or_else(|| {
            let known =
                Self::ALL.iter().filter_map(|variant| variant.fixed_name()).collect::<Vec<_>>().join(", ");
            VariantError(format!(
                "unknown variant {}: use {known}, grid:N, grid:N:K or grid:WxH:K",
                quoted(text)
            ))
        })
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Grid(GridSize { width, height, k }) if width != height => {
                write!(f, "grid:{width}x{height}:{k}")
            }
            Self::Grid(GridSize { width, k, .. }) if k != width => write!(f, "grid:{width}:{k}"),
            Self::Grid(GridSize { width, .. }) => write!(f, "grid:{width}"),
            _ => f.pad(self.fixed_name().unwrap_or_default()),
        }
    }
}

impl From<Variant> for String {
    fn from(variant: Variant) -> Self {
        variant.to_string()
    }
}

impl TryFrom<String> for Variant {
    type Error = VariantError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_lists_each_variant_once() {
        // A new variant needs an arm here, and an index past the end of the list does not compile.
        let listed = |variant: &Variant| match variant {
            Variant::Ultimate => const { Variant::ALL[0] },
            Variant::UltimateCount => const { Variant::ALL[1] },
            Variant::UltimateSender => const { Variant::ALL[2] },
            Variant::Classic => const { Variant::ALL[3] },
            Variant::Grid(_) => const { Variant::ALL[4] },
            Variant::OddsEvens => const { Variant::ALL[5] },
        };
        assert_eq!(Variant::ALL.iter().map(listed).collect::<Vec<_>>(), Variant::ALL);
    }
}
