//! The net's shape, its integer scales and its file.

use super::inputs::{INPUTS, PHASES};

/// Units in the first layer.
pub const WIDE: usize = 128;

/// Units in the second layer.
pub const NARROW: usize = 16;

/// The value, before it is squashed, and the base-2 logarithm of its expected error.
pub const OUTPUTS: usize = 2;

/// The first layer's sum that stands for 1.
pub const WIDE_ONE: i32 = 1024;

/// The second layer's weight that stands for 1.
pub const NARROW_WEIGHT_ONE: i32 = 64;

/// The second layer's sum that stands for 1. A first-layer unit hands on 128 for 1.
pub const NARROW_ONE: i32 = 128 * NARROW_WEIGHT_ONE;

/// The output's weight that stands for 1.
pub const OUTPUT_WEIGHT_ONE: i32 = 1024;

/// The output that stands for 1.
pub const OUTPUT_ONE: i32 = NARROW_ONE * OUTPUT_WEIGHT_ONE;

/// The last byte is the format's version.
const MAGIC: &[u8] = b"uttt-net\x01";

/// A net as it is stored: the magic, and then the fields in their order, little-endian.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// [`WIDE`] weights for each input.
    pub wide: Vec<i16>,
    /// One for each of the [`PHASES`].
    pub heads: Vec<HeadWeights>,
}

/// The layers after the first, in one phase of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeadWeights {
    /// [`NARROW`] weights for each unit of the first layer.
    pub narrow: Vec<i8>,
    /// One for each unit of the second layer.
    pub narrow_bias: Vec<i32>,
    /// [`NARROW`] weights for each output.
    pub output: Vec<i16>,
    /// One for each output.
    pub output_bias: Vec<i32>,
}

/// Bytes that are not a net of this shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The magic is wrong.
    #[error("it is not a uttt net of format 1")]
    Format,
    /// The length is wrong.
    #[error("it has {0} bytes, but a net of this shape has {expected}", expected = Weights::BYTES)]
    Size(usize),
}

impl Weights {
    const BYTES: usize =
        MAGIC.len() + 2 * INPUTS * WIDE + PHASES * (WIDE * NARROW + 4 * NARROW + OUTPUTS * (2 * NARROW + 4));

    /// Reads a net's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        fn take<T, const N: usize>(rest: &mut &[u8], count: usize, read: fn([u8; N]) -> T) -> Vec<T> {
            let taken;
            (taken, *rest) = rest.split_at(count * N);
            taken.as_chunks().0.iter().map(|&bytes| read(bytes)).collect()
        }
        let rest = &mut bytes.strip_prefix(MAGIC).ok_or(WeightsError::Format)?;
        if bytes.len() != Self::BYTES {
            return Err(WeightsError::Size(bytes.len()));
        }
        let wide = take(rest, INPUTS * WIDE, i16::from_le_bytes);
        let head = |_| HeadWeights {
            narrow: take(rest, WIDE * NARROW, i8::from_le_bytes),
            narrow_bias: take(rest, NARROW, i32::from_le_bytes),
            output: take(rest, OUTPUTS * NARROW, i16::from_le_bytes),
            output_bias: take(rest, OUTPUTS, i32::from_le_bytes),
        };
        Ok(Self { wide, heads: (0..PHASES).map(head).collect() })
    }

    /// The net's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(self.wide.iter().flat_map(|weight| weight.to_le_bytes()));
        for head in &self.heads {
            bytes.extend(head.narrow.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.narrow_bias.iter().flat_map(|bias| bias.to_le_bytes()));
            bytes.extend(head.output.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.output_bias.iter().flat_map(|bias| bias.to_le_bytes()));
        }
        bytes
    }
}
