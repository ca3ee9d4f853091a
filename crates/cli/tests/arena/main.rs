//! The commands that play bots and read their games, run as programs.

mod ask;
mod banks;
#[cfg(target_os = "linux")]
mod causes;
mod check;
mod code;
mod codingame;
mod experiments;
#[cfg(target_os = "linux")]
mod explorer;
mod fairness;
mod faults;
mod folders;
#[cfg(target_os = "linux")]
mod grade;
#[cfg(target_os = "linux")]
mod limits;
mod notes;
mod old_folders;
mod openings;
#[cfg(unix)]
mod output;
mod players;
#[cfg(target_os = "linux")]
mod processes;
mod rate;
mod reports;
mod review;
#[cfg(target_os = "linux")]
mod sandbox;
mod sources;
mod support;
mod verdicts;
