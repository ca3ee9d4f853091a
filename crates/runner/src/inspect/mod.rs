//! What the system shows of other processes. Only Linux shows anything.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;
mod types;

#[cfg(target_os = "linux")]
pub(crate) use linux::*;
#[cfg(not(target_os = "linux"))]
pub(crate) use other::*;
pub(crate) use types::{Activity, Thread};

/// Whether this system shows what a bot's processes do and hold.
pub const CAN_INSPECT: bool = cfg!(target_os = "linux");
