//! `uttt match`, `tournament`, `report`, `check` and `stdio`, run as programs.

mod banks;
#[cfg(target_os = "linux")]
mod causes;
mod check;
mod codingame;
#[cfg(target_os = "linux")]
mod fairness;
mod faults;
mod folders;
#[cfg(target_os = "linux")]
mod limits;
mod players;
#[cfg(target_os = "linux")]
mod processes;
mod reports;
#[cfg(target_os = "linux")]
mod sandbox;
mod support;
mod verdicts;
