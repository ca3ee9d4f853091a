//! Names in every encoding that a spreadsheet saves.

use encoding_rs::WINDOWS_1252;
use records::decode;

const WESTERN: &str = "João Zoë Hélène Loïc Anaïs Þórður Søren Müller MÄÄTTÄ Šimon O’Brien Íñigo ada";
const OTHERS: &str = "Łukasz Иван 李雷 一郎 محمد 😀";

/// A roster of each name alone, where a detector has least to go by, and one of them all.
fn rosters(names: &str) -> impl Iterator<Item = String> {
    names.split(' ').chain([names]).map(|name| format!("name,player\r\n{name},random\r\n"))
}

fn in_unicode(text: &str) -> [Vec<u8>; 3] {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}

#[test]
fn short_files_in_windows_1252_keep_their_names() {
    for text in rosters(WESTERN) {
        assert_eq!(decode(&WINDOWS_1252.encode(&text).0), text);
    }
}

#[test]
fn unicode_is_read_as_utf8_or_by_its_byte_order_mark() {
    for text in rosters(WESTERN).chain(rosters(OTHERS)).chain([String::new()]) {
        for bytes in in_unicode(&format!("\u{feff}{text}")).into_iter().chain([text.clone().into()]) {
            assert_eq!(decode(&bytes), text);
        }
    }
}
