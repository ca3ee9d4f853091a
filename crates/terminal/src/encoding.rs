//! The one place where the bytes of a user's file become text.

use std::{borrow::Cow, io::Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};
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
    let encoding = match bytes {
        // The detector does not know UTF-16 that has no byte-order mark.
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
        }
    };
    encoding.decode(bytes).0
}

/// Reads a file of any size, such as one of records, as UTF-8 without any byte-order mark.
///
/// A mark selects the encoding. Nothing else is detected, since that takes the whole file: with no mark the bytes
/// pass through unchanged, for the caller's parser to refuse if they are not UTF-8.
pub fn decode_stream(input: impl Read) -> impl Read {
    DecodeReaderBytes::new(input)
}
