//! The server as a process, over real sockets on loopback.
#![cfg(unix)]

mod access;
mod answers;
mod api;
mod explorer;
mod faults;
mod files;
mod notes;
mod store;
mod support;
