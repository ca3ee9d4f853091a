//! What one bot printed in one game, move by move and within bounds.

use std::collections::BTreeMap;

const MAX_MOVE_BYTES: usize = 2000;
const MAX_GAME_BYTES: usize = 16 * 1024;

/// Stands for the start of a text that was cut.
const CUT_MARK: &str = "…";

/// The end of each move's output, by ply.
#[derive(Default)]
pub struct MoveOutput(BTreeMap<usize, String>);

impl MoveOutput {
    /// A ply gets more than one piece if an answer is refused.
    pub(super) fn add(&mut self, ply: usize, lines: &str) {
        if !lines.is_empty() {
            let text = self.0.entry(ply).or_default();
            *text += lines;
            keep_end(text, MAX_MOVE_BYTES);
        }
    }

    /// Cuts the longest texts to one length, so that late moves keep as much as early ones.
    pub(super) fn fit_to_game(mut self) -> Self {
        let mut lengths: Vec<usize> = self.0.values().map(String::len).collect();
        lengths.sort_unstable();
        let mut room = MAX_GAME_BYTES;
        for (index, &length) in lengths.iter().enumerate() {
            let share = room / (lengths.len() - index);
            if length > share {
                for text in self.0.values_mut() {
                    keep_end(text, share);
                }
                break;
            }
            room -= length;
        }
        self
    }

    pub fn at(&self, ply: usize) -> Option<&str> {
        self.0.get(&ply).map(|text| text.trim_end()).filter(|text| !text.is_empty())
    }
}

fn keep_end(text: &mut String, max_bytes: usize) {
    if text.len() > max_bytes {
        let start = text.ceil_char_boundary(text.len() - max_bytes.saturating_sub(CUT_MARK.len()));
        // Only a last line that is too long by itself is cut in the middle.
        let start = start + text[start..].trim_end().find('\n').unwrap_or(0);
        text.replace_range(..start, CUT_MARK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_bounded_and_every_move_keeps_its_end() {
        let mut output = MoveOutput::default();
        output.add(0, "short\n");
        for ply in 1..40 {
            output.add(ply, &"é".repeat(3000));
            output.add(ply, &format!("end of {ply}\n"));
        }
        assert!((1990..=MAX_MOVE_BYTES).contains(&output.at(1).unwrap().len()));

        let output = output.fit_to_game();
        let bytes: usize = output.0.values().map(String::len).sum();
        assert!((MAX_GAME_BYTES - 100..=MAX_GAME_BYTES).contains(&bytes), "{bytes}");
        assert_eq!(output.at(0), Some("short"));
        for ply in 1..40 {
            let text = output.at(ply).unwrap();
            assert!(text.starts_with("…é") && text.ends_with(&format!("éend of {ply}")), "{text}");
        }
    }

    #[test]
    fn a_move_is_cut_between_lines() {
        let mut output = MoveOutput::default();
        output.add(0, &"a whole line\n".repeat(500));
        let mut lines = output.at(0).unwrap().lines();
        assert_eq!(lines.next(), Some(CUT_MARK));
        assert!(lines.all(|line| line == "a whole line"));
    }
}
