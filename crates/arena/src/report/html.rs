//! Users' text in HTML.

use std::fmt::{self, Display, Write};

use uttt_core::text::printable;

/// Text that is escaped when it is displayed, for an element or a quoted attribute.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for character in printable(self.0).chars() {
            match character {
                '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        Ok(())
    }
}

/// JSON that cannot end the `<script>` element that holds it.
pub(super) fn script_json(value: &impl serde::Serialize) -> std::io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
