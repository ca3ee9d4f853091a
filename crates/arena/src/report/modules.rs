//! The page's JavaScript modules that a report holds, unchanged, as `data:` URLs in an import map.
//!
//! A `data:` URL has no folder, so these modules import one another as `#js/PATH` and never by a relative path.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

/// The module that a report runs.
pub(super) const ENTRY: &str = "#js/arena/report.js";

macro_rules! modules {
    ($($path:literal),* $(,)?) => {
        &[$((concat!("#js/", $path), include_str!(concat!("../../../../frontend/js/", $path)))),*]
    };
}

/// The specifier and source of [`ENTRY`] and of all that it imports.
const MODULES: &[(&str, &str)] = modules![
    "arena/game-browser.js",
    "arena/report.js",
    "arena/unpack.js",
    "board/board.js",
    "board/geometry.js",
    "board/overlays.js",
    "board/pen.js",
    "board/position.js",
    "board/snapshot.js",
    "games/filter.js",
    "lib/dom.js",
    "lib/format.js",
    "lib/protocol.js",
    "lib/storage.js",
    "replay/game-tree.js",
    "replay/move-list.js",
    "replay/remarks.js",
    "replay/stepper.js",
    "replay/viewer.js",
    "ui/icons.js",
    "ui/live-board.js",
    "ui/modality.js",
    "ui/notices.js",
    "ui/speech.js",
];

/// What would otherwise end a `data:` URL, start an escape in it, or be dropped from it.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'#').add(b'%');

pub(super) fn import_map() -> Value {
    let entry = |&(specifier, source): &(&str, &str)| {
        let url = format!("data:text/javascript,{}", utf8_percent_encode(source, ESCAPED));
        (specifier.to_owned(), url.into())
    };
    json!({ "imports": MODULES.iter().map(entry).collect::<Map<_, _>>() })
}
