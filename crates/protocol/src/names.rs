//! Text that users choose, checked once on the way in.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

const MAX_CHARACTERS: usize = 40;

/// Text that cannot be a name, a room or a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NameError(&'static str);

macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $check:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = NameError;

            fn from_str(text: &str) -> Result<Self, NameError> {
                $check(text.trim()).map(Self).map_err(NameError)
            }
        }

        impl TryFrom<String> for $name {
            type Error = NameError;

            fn try_from(text: String) -> Result<Self, NameError> {
                text.parse()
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
    check_name
);
checked_text!(
    /// A room's name: up to 40 letters, digits, `-` and `_`, kept in lower case.
    RoomName,
    check_room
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

    /// Whether this is `main`.
    pub fn is_main(&self) -> bool {
        self.0 == "main"
    }
}

/// Control characters, line separators, and the marks that reverse the text after them.
fn steers_text(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn check_name(text: &str) -> Result<String, &'static str> {
    if !(1..=MAX_CHARACTERS).contains(&text.chars().count()) {
        Err("a name has 1 to 40 characters")
    } else if text.chars().any(steers_text) {
        Err("a name cannot hold line breaks or other control characters")
    } else {
        Ok(text.to_owned())
    }
}

fn check_room(text: &str) -> Result<String, &'static str> {
    let lower = text.to_lowercase();
    let allowed = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    if (1..=MAX_CHARACTERS).contains(&lower.chars().count()) && lower.chars().all(allowed) {
        Ok(lower)
    } else {
        Err("a room's name is 1 to 40 letters, digits, - or _")
    }
}

fn check_symbol(text: &str) -> Result<String, &'static str> {
    // The longest emoji, such as a family or a regional flag, join about ten code points.
    if text.graphemes(true).count() == 1 && text.chars().count() <= 12 && !text.chars().any(steers_text) {
        Ok(text.to_owned())
    } else {
        Err("a symbol is one letter or emoji")
    }
}
