//! Elo, intervals, SPRT and Bradley-Terry ratings.
