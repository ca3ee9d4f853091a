//! A system without `/proc`, where nothing is seen. `linux.rs` says what each function is for.

use std::{net::SocketAddr, time::Duration};

use super::types::{Activity, Memory, Thread};

macro_rules! seeing_nothing {
    ($(fn $name:ident($($parameter:ty),*) -> $result:ty;)*) => {
        $(pub(crate) fn $name($(_: $parameter),*) -> $result { Default::default() })*
    };
}

seeing_nothing! {
    fn process_ids() -> Vec<u32>;
    fn parent(u32) -> Option<u32>;
    fn own_cpu(u32) -> Option<Duration>;
    fn children_cpu(u32) -> Option<Duration>;
    fn memory(u32) -> Option<Memory>;
    fn proportional_kb(u32) -> Option<u64>;
    fn activity(&[u32], Option<u64>) -> Option<Activity>;
    fn is_running(Thread) -> bool;
    fn client_socket(SocketAddr, u16) -> Option<u64>;
    fn has_socket(u32, u64) -> bool;
    fn has_file(u32, (u64, u64)) -> Option<bool>;
}
