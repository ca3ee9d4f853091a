//! Matches and tournaments between uttt bots.
