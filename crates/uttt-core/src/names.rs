//! The rule for the names of players and rooms.
//!
//! Unicode can spell one name in several ways: `é` is one code point, or `e` and an accent. Names are kept
//! in Normalization Form C, with plain spaces and nothing invisible, so that two which read the same are equal.
//!
//! ```
//! use uttt_core::names;
//!
//! assert_eq!(names::player(" Zoe\u{308} ")?, "Zo\u{eb}");
//! assert_eq!(names::room("Lab-2")?, "lab-2");
//! assert!(names::room("two words").is_err());
//! # Ok::<(), names::InvalidName>(())
//! ```

use std::{cell::LazyCell, collections::BTreeSet};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_width::UnicodeWidthChar;

/// The most characters in a name. It may have as many combining marks besides.
const MAX_CHARACTERS: usize = 40;

/// Why text cannot be a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidName {
    /// A player's name is empty or too long.
    #[error("a name has 1 to 40 characters")]
    Length,
    /// A player's name has a character that [steers text](steers_text).
    #[error("a name cannot hold line breaks or other control characters")]
    ControlCharacter,
    /// A player's name would show as a blank.
    #[error("a name needs at least one visible character")]
    Blank,
    /// A room's name is empty, too long, or has punctuation or spaces.
    #[error("a room's name is 1 to 40 letters, digits, - or _")]
    Room,
}

/// `text` in the spelling that names are kept in. It is not checked, so this suits a name to look for.
pub fn normalize(text: &str) -> String {
    let spaced = text.chars().map(|character| if character.is_whitespace() { ' ' } else { character });
    let visible: String = spaced.filter(|&character| !is_invisible(character)).collect();
    // Stored games may have a name with nothing visible in it, which must not become the empty one.
    Some(visible.trim()).filter(|name| !name.is_empty()).unwrap_or(text).nfc().collect()
}

/// The words of a name in lower case, without accents or punctuation. Names that people take for one have the same.
///
/// ```
/// assert_eq!(uttt_core::names::fold("Siobhán  O’Connor_2"), ["siobhan", "oconnor", "2"]);
/// ```
pub fn fold(text: &str) -> Vec<String> {
    let is_accent =
        |character: &char| ('\u{300}'..'\u{370}').contains(character) || "'’".contains(*character);
    let plain: String = text.to_lowercase().nfd().filter(|character| !is_accent(character)).collect();
    let words = plain.split(|character: char| !character.is_alphanumeric() && !is_combining_mark(character));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// What somebody typed in order to find a name. A name must hold each word of it, whatever the case and the accents.
///
/// ```
/// use uttt_core::names::Search;
///
/// let name = "Maria da Conceição Gonçalves";
/// assert!(Search::new("conceicao").finds(name) && Search::new("GONÇ maria").finds(name));
/// assert!(!Search::new("Maria Guimarães").finds(name));
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    words: BTreeSet<String>,
}

impl Search {
    /// With no word in `typed`, it finds every name.
    pub fn new(typed: &str) -> Self {
        // A word with no letter or digit, such as an emoji, is looked for as it is.
        let spell = |word| Some(unadorned(word)).filter(|it| !it.is_empty()).unwrap_or_else(|| word.into());
        Self { words: normalize(typed).split_whitespace().map(spell).collect() }
    }

    /// Whether `name` is among those that are meant.
    pub fn finds(&self, name: &str) -> bool {
        let plain = LazyCell::new(|| unadorned(name));
        self.words.iter().all(|word| name.contains(word) || plain.contains(word))
    }
}

/// The [folded](fold) words of `text`, with plain letters also for those that Unicode does not take apart.
fn unadorned(text: &str) -> String {
    let plain = |letter| match letter {
        'đ' => 'd',
        'ı' => 'i',
        'ł' => 'l',
        'ø' => 'o',
        'ς' => 'σ',
        other => other,
    };
    fold(text).join(" ").replace('ß', "ss").chars().map(plain).collect()
}

/// What editors and web pages leave in text. The joiners are not among these, since words and emoji need them.
fn is_invisible(character: char) -> bool {
    steers_text(character)
        || matches!(
            character,
            '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

/// A player's name: up to 40 characters of any script, with none that could steer a terminal or a log.
pub fn player(text: &str) -> Result<String, InvalidName> {
    let name = normalize(text.trim());
    if !has_allowed_length(&name) {
        Err(InvalidName::Length)
    } else if text.trim().chars().any(steers_text) {
        Err(InvalidName::ControlCharacter)
    } else if is_blank(&name) {
        Err(InvalidName::Blank)
    } else {
        Ok(name)
    }
}

/// A room's name, in lower case: up to 40 letters of any script with their marks, digits, `-` and `_`.
pub fn room(text: &str) -> Result<String, InvalidName> {
    let name: String = text.trim().to_lowercase().nfc().collect();
    let is_base = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    // Persian and the Indic scripts need the zero-width non-joiner and joiner inside words.
    let is_attached =
        |character| is_combining_mark(character) || matches!(character, '\u{200c}' | '\u{200d}');
    let is_word = name.starts_with(is_base) && name.chars().all(|it| is_base(it) || is_attached(it));
    if is_word && has_allowed_length(&name) && !is_blank(&name) { Ok(name) } else { Err(InvalidName::Room) }
}

/// The two parts of a player that is written `[NAME=]SPEC`. Neither is checked.
pub fn split_player(text: &str) -> (Option<&str>, &str) {
    match text.split_once('=') {
        // The = in `minimax:depth=4` belongs to an option, and does not follow a name.
        Some((name, spec)) if !name.contains(':') => (Some(name), spec),
        _ => (None, text),
    }
}

/// Whether `text` shows nothing: it has only spaces, marks with no letter, joiners and the like.
pub fn is_blank(text: &str) -> bool {
    // A Hangul filler, the empty Braille cell and the annotation marks take room and draw nothing.
    let is_filler = |character| matches!(character, '\u{115f}' | '\u{2800}' | '\u{fff9}'..='\u{fffc}');
    text.chars().all(|it| it.is_whitespace() || it.width().unwrap_or(0) == 0 || is_filler(it))
}

/// Whether this is a control character, a line separator, or a mark that reverses the text after it.
pub fn steers_text(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Marks are counted apart, since normalizing splits some letters into a base and a mark.
fn has_allowed_length(name: &str) -> bool {
    let marks = name.chars().filter(|&character| is_combining_mark(character)).count();
    !name.is_empty() && marks.max(name.chars().count() - marks) <= MAX_CHARACTERS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_name_is_one_name() {
        for spellings in
            [["Jo\u{e3}o", "Joa\u{303}o"], ["\u{d55c}", "\u{1112}\u{1161}\u{11ab}"], ["\u{212b}", "\u{c5}"]]
        {
            assert_eq!(player(spellings[0]).unwrap(), player(spellings[1]).unwrap());
            assert_eq!(room(spellings[0]).unwrap(), room(spellings[1]).unwrap());
        }
        assert_ne!(player("Ada"), player("ada"));
    }

    #[test]
    fn odd_spaces_and_invisible_characters_make_no_other_name() {
        for spelling in
            ["Zoë\u{a0}L", "\u{feff}Zoë\u{202f}L\u{a0}", "Zoe\u{200b}\u{308} L\u{200e}", "Zo\u{ad}ë L"]
        {
            assert_eq!(player(spelling).unwrap(), "Zoë L", "{spelling:?}");
        }
        for stored in ["Zoë\tL\r", "Zo\u{1}ë L\u{7f}", "\u{202a}Zoë L\u{202c}", "Zoë L\0 "] {
            assert_eq!(normalize(stored), "Zoë L", "{stored:?}");
            assert_eq!(player(stored), Err(InvalidName::ControlCharacter));
        }
        for kept in ["می\u{200c}روم", "👩\u{200d}💻"] {
            assert_eq!(player(kept).unwrap(), kept);
        }
    }

    #[test]
    fn a_name_with_nothing_visible_is_refused() {
        let blanks = "\u{200b}\u{200d}\u{ad}\u{301}\u{34f}\u{115f}\u{1160}\u{180e}\u{2063}\u{2800}\u{3164}\
                      \u{fe0f}\u{feff}\u{ffa0}\u{e0041}";
        for blank in blanks.chars() {
            for name in [blank.to_string(), format!("{blank}\u{3000}{blank}")] {
                assert_eq!(player(&name), Err(InvalidName::Blank), "{name:?}");
                assert_eq!(room(&name), Err(InvalidName::Room), "{name:?}");
            }
            assert!(player(&format!("a{blank}")).is_ok());
        }
    }

    #[test]
    fn a_room_may_be_named_in_any_script() {
        for name in ["कक्षा", "ห้องเรียน", "வகுப்பு", "می\u{200c}روم", "İzmir"]
        {
            let kept = room(name).unwrap();
            assert_eq!(room(&kept), Ok(kept));
        }
        for name in ["", "a b", "a/b", "\u{301}a", "\u{200d}", "a\u{202e}"] {
            assert_eq!(room(name), Err(InvalidName::Room), "{name:?}");
        }
    }

    #[test]
    fn the_length_is_the_same_in_every_spelling() {
        for letter in ["a", "\u{e9}", "e\u{301}", "\u{958}"] {
            let kept = player(&letter.repeat(40)).unwrap();
            assert_eq!(player(&kept), Ok(kept));
            assert_eq!(player(&letter.repeat(41)), Err(InvalidName::Length));
        }
        assert_eq!(player(&format!("x{}", "\u{301}".repeat(41))), Err(InvalidName::Length));
    }
}
