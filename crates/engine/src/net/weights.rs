//! The net's shape, its integer scales and its file.

use super::inputs::{INPUTS, PHASES};

/// Units in the first layer. Each looks through all eight views.
pub const L1: usize = 32;

/// Units in the second layer.
pub const L2: usize = 32;

/// The value, before it is squashed, and the base-2 logarithm of its expected error.
pub const OUTPUTS: usize = 2;

/// The first layer's sum that stands for 1.
pub const L1_SCALE: i32 = 1024;

/// A unit of the first layer outputs the sum of its squares over the views, divided by this.
pub const POOL_DIVISOR: i32 = 2;

/// The weight that stands for 1 in the layers after the first.
pub const WEIGHT_SCALE: i32 = 1024;

/// The second layer's sum that stands for 1.
pub const L2_SCALE: i32 = POOL_DIVISOR * L1_SCALE * WEIGHT_SCALE;

/// The output that stands for 1.
pub const OUTPUT_SCALE: i32 = 1 << 23;

/// The last byte is the format's version.
const MAGIC: &[u8] = b"uttt-net\x02";

/// A net as it is stored: the magic, and then the fields in their order, little-endian.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// [`L1`] weights for each input.
    pub l1: Vec<i16>,
    /// One for each of the [`PHASES`].
    pub heads: Vec<HeadWeights>,
}

/// The layers after the first, in one phase of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeadWeights {
    /// [`L2`] weights for each unit of the first layer.
    pub l2: Vec<i16>,
    /// One for each unit of the second layer.
    pub l2_bias: Vec<i32>,
    /// [`L2`] weights for each output.
    pub output: Vec<i16>,
    /// One for each output.
    pub output_bias: Vec<i32>,
}

/// Bytes that are not a net of this shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    /// The magic is wrong.
    #[error("it is not a uttt net of format 1 or 2")]
    Format,
    /// The length is wrong.
    #[error("it has {0} bytes, but a net of this shape has {expected}", expected = Weights::BYTES)]
    Size(usize),
}

impl Weights {
    const BYTES: usize =
        MAGIC.len() + 2 * INPUTS * L1 + PHASES * (2 * L1 * L2 + 4 * L2 + OUTPUTS * (2 * L2 + 4));

    /// Reads a net's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        fn take<T, const N: usize>(rest: &mut &[u8], count: usize, read: fn([u8; N]) -> T) -> Vec<T> {
            let (taken, after) = rest.split_at(count * N);
            *rest = after;
            taken.as_chunks().0.iter().map(|&bytes| read(bytes)).collect()
        }
        let rest = &mut bytes.strip_prefix(MAGIC).ok_or(WeightsError::Format)?;
        if bytes.len() != Self::BYTES {
            return Err(WeightsError::Size(bytes.len()));
        }
        let l1 = take(rest, INPUTS * L1, i16::from_le_bytes);
        let head = |_| HeadWeights {
            l2: take(rest, L1 * L2, i16::from_le_bytes),
            l2_bias: take(rest, L2, i32::from_le_bytes),
            output: take(rest, OUTPUTS * L2, i16::from_le_bytes),
            output_bias: take(rest, OUTPUTS, i32::from_le_bytes),
        };
        Ok(Self { l1, heads: (0..PHASES).map(head).collect() })
    }

    /// The net's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(self.l1.iter().flat_map(|weight| weight.to_le_bytes()));
        for head in &self.heads {
            bytes.extend(head.l2.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.l2_bias.iter().flat_map(|bias| bias.to_le_bytes()));
            bytes.extend(head.output.iter().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(head.output_bias.iter().flat_map(|bias| bias.to_le_bytes()));
        }
        bytes
    }
}
