//! The module `uttt._native`, which the package in `python/uttt` is built on.
//!
//! What is written on a class or a method here is its docstring in Python.

mod arguments;
mod batch;
mod commands;
mod compete;
mod interrupt;
mod line;
mod moves;
mod pickle;
mod planes;
mod player;
mod position;
mod record_file;
mod search;
mod seat;
mod study;
mod svg;
mod training;
mod turn;

/// The compiled part of uttt. Import its names from `uttt`.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        compete::{again, as_move, compete},
        moves::IllegalMove,
        planes::{observation, observation_shape},
        player::Player,
        position::Position,
        record_file::{RecordFile, record_files},
        search::{Trees, are_in_range, mirror_images},
        seat::Seat,
        study::{analyze, solve},
        training::{SelfPlay, best_play},
        turn::Turn,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
