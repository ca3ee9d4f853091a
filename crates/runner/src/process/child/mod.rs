//! A program that is started so that it can be ended with all that it starts: under a supervisor on Unix, and in
//! a Job Object on Windows.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::{Child, command};
#[cfg(windows)]
pub(super) use windows::{Child, command};
