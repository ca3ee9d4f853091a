//! Reading files, through the crate's interface.

mod encoding;
mod limits;
