//! Users' text in HTML.

use std::fmt::{self, Display, Write};

use crate::printable;

/// Shows as the text it holds, in an element or in a quoted attribute.
pub(super) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            _ => f.write_char(character),
        })
    }
}

/// JSON that cannot end the `<script>` element that holds it.
pub(super) fn embedded(value: &impl serde::Serialize) -> std::io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
