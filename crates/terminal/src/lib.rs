//! Boards drawn as text, typed moves and the terminal game of uttt.
