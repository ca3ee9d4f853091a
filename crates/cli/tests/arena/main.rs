//! `uttt match`, `tournament`, `report`, `check` and `stdio`, run as programs.

mod banks;
mod check;
mod faults;
mod folders;
mod players;
#[cfg(target_os = "linux")]
mod processes;
mod reports;
mod support;
mod verdicts;
