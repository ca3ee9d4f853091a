//! The one place where the bytes of a user's file become text.

use std::{borrow::Cow, io::Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytes;

/// Tells the detector to expect Western European text. With no hint it reads `Hélène` as `Hélčne`.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// The text of a file in UTF-8, UTF-16 or Windows-1252, without any byte-order mark.
///
/// ```
/// assert_eq!(terminal::decode(b"Jo\xe3o"), "João");
/// assert_eq!(terminal::decode(b"\xff\xfeZ\0o\0\xeb\0"), "Zoë");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    detect(bytes, true).decode(bytes).0
}

/// The name, as browsers know it, of the encoding of a file of which `excerpt` is a part. The excerpt may end in
/// the middle of a character.
///
/// ```
/// assert_eq!(terminal::excerpt_encoding(b"Jo\xe3o and Zo\xeb, "), "windows-1252");
/// assert_eq!(terminal::excerpt_encoding(b"Jo\xc3\xa3o and Zo\xc3"), "UTF-8");
/// ```
pub fn excerpt_encoding(excerpt: &[u8]) -> &'static str {
    detect(excerpt, false).name()
}

fn detect(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        // The detector does not know UTF-16 that has no byte-order mark.
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        (None, _) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, is_whole);
            detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
        }
    }
}

/// Reads a file of any size, such as one of records, as UTF-8 without any byte-order mark.
///
/// A mark selects the encoding. Nothing else is detected, since that takes the whole file: with no mark the bytes
/// pass through unchanged, for the caller's parser to refuse if they are not UTF-8.
pub fn decode_stream(input: impl Read) -> impl Read {
    DecodeReaderBytes::new(input)
}
