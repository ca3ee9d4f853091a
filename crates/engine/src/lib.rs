//! The built-in players and the exact solver of uttt.
