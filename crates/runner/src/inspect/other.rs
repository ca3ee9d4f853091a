//! A system without `/proc`, where nothing is seen. `linux.rs` says what each function is for.

use std::{net::SocketAddr, time::Duration};

use super::types::{Activity, Memory, Thread};

pub(crate) fn process_ids() -> Vec<u32> {
    Vec::new()
}

pub(crate) fn parent(_process: u32) -> Option<u32> {
    None
}

pub(crate) fn own_cpu(_process: u32) -> Option<Duration> {
    None
}

pub(crate) fn children_cpu(_process: u32) -> Option<Duration> {
    None
}

pub(crate) fn memory(_process: u32) -> Option<Memory> {
    None
}

pub(crate) fn proportional_kb(_process: u32) -> Option<u64> {
    None
}

pub(crate) fn activity(_processes: &[u32], _pipe: Option<u64>) -> Option<Activity> {
    None
}

pub(crate) fn is_running(_thread: Thread) -> bool {
    false
}

pub(crate) fn client_socket(_address: SocketAddr, _server_port: u16) -> Option<u64> {
    None
}

pub(crate) fn has_socket(_process: u32, _inode: u64) -> bool {
    false
}
