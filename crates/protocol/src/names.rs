//! Text that users choose, checked once on the way in.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;
use uttt_core::names::{self, InvalidName};

/// Text that cannot be a name, a room, a league, a version or a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// It is no player's or room's name.
    #[error(transparent)]
    Name(#[from] InvalidName),
    /// It is no symbol.
    #[error("a symbol is one letter or emoji")]
    Symbol,
    /// It is no league's name.
    #[error("a league's name is 1 to 40 letters, digits, - or _")]
    League,
    /// It is no version.
    #[error(
        "a version has 1 to 40 characters, something visible, and no line breaks or other control characters"
    )]
    Version,
}

macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $check:path) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// Takes text from the store, which keeps to the rule of the release that wrote it.
            pub fn stored(text: String) -> Self {
                Self(text)
            }

            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = NameError;

            fn from_str(text: &str) -> Result<Self, NameError> {
                Ok(Self($check(text)?))
            }
        }

        impl TryFrom<String> for $name {
            type Error = NameError;

            /// For a name that someone has already. A league's stored member may have a blank one.
            fn try_from(text: String) -> Result<Self, NameError> {
                match text.parse() {
                    Err(NameError::Name(InvalidName::Blank)) => Ok(Self(text)),
                    checked => checked,
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

checked_text!(
    /// A player's name: up to 40 characters of any script, with none that could steer a terminal or a log.
    Name,
    names::player
);
checked_text!(
    /// A room's name: up to 40 letters, digits, `-` and `_`, kept in lower case.
    RoomName,
    names::room
);
checked_text!(
    /// A league's name: up to 40 letters, digits, `-` and `_`, kept in lower case.
    LeagueName,
    check_league
);
checked_text!(
    /// A version of a bot in a league: up to 40 characters, as in a player's name.
    Version,
    check_version
);
checked_text!(
    /// What the page draws for a player: one letter or emoji.
    Symbol,
    check_symbol
);

impl RoomName {
    /// `main`, where agents that name no room meet first.
    pub fn main() -> Self {
        Self("main".into())
    }
}

impl LeagueName {
    /// `open`, the league that needs no key.
    pub fn open() -> Self {
        Self("open".into())
    }

    /// Whether this is `open`.
    pub fn is_open(&self) -> bool {
        self.0 == "open"
    }
}

impl Default for Version {
    /// `1`.
    fn default() -> Self {
        Self("1".into())
    }
}

fn check_league(text: &str) -> Result<String, NameError> {
    names::room(text).or(Err(NameError::League))
}

fn check_version(text: &str) -> Result<String, NameError> {
    names::player(text).or(Err(NameError::Version))
}

fn check_symbol(text: &str) -> Result<String, NameError> {
    let symbol = names::normalize(text.trim());
    // The longest emoji, such as a family or a regional flag, join about ten code points.
    let is_one = symbol.graphemes(true).count() == 1 && symbol.chars().count() <= 12;
    if is_one && !names::is_blank(&symbol) && !text.trim().chars().any(names::steers_text) {
        Ok(symbol)
    } else {
        Err(NameError::Symbol)
    }
}
