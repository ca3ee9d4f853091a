//! The lines that one process has printed: all of them for the log, and in memory the latest.

use std::collections::VecDeque;

use super::log_file::LogFile;

/// How much is kept of the end of all output, and of the start of one move's.
const TAIL_BYTES: usize = 8 * 1024;
const HEAD_BYTES: usize = 1024;

/// The last line of a supervisor that cannot end by the signal that ended its bot. The signal's number follows.
pub(super) const SIGNAL_REPORT: &str = "\0ended by signal ";

pub(super) struct Transcript {
    log: LogFile,
    tail: VecDeque<u8>,
    /// The start of what has come in this move, and how many bytes have in all.
    head: Vec<u8>,
    move_bytes: usize,
    pub signal: Option<i32>,
}

impl Transcript {
    pub fn new(log: LogFile) -> Self {
        Self { log, tail: VecDeque::new(), head: Vec::new(), move_bytes: 0, signal: None }
    }

    /// Adds whole lines. The last need not have its line break.
    pub fn add(&mut self, mut lines: &[u8]) {
        if let Some(at) = lines.iter().rposition(|&byte| byte == 0)
            && let Some(number) = lines[at..].strip_prefix(SIGNAL_REPORT.as_bytes())
        {
            self.signal = String::from_utf8_lossy(number).trim().parse().ok();
            lines = &lines[..at];
        }
        if let Some(&last) = lines.last() {
            self.keep(lines);
            if last != b'\n' {
                self.keep(b"\n");
            }
        }
    }

    fn keep(&mut self, bytes: &[u8]) {
        self.log.write(bytes);
        self.move_bytes = self.move_bytes.saturating_add(bytes.len());
        self.head.extend(bytes.iter().take(HEAD_BYTES - self.head.len()));
        self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    pub fn start_move(&mut self) {
        self.head.clear();
        self.move_bytes = 0;
    }

    /// What has come since the move began. If that is much, a line of `…` stands for the middle.
    pub fn this_move(&self) -> String {
        let end = self.last(self.move_bytes);
        if self.move_bytes <= TAIL_BYTES {
            return end;
        }
        let start = text(&self.head);
        let start = start.rsplit_once('\n').map_or(start.as_str(), |(whole, _)| whole);
        let end = end.split_once('\n').map(|(_, whole)| whole).filter(|it| !it.is_empty()).unwrap_or(&end);
        format!("{start}\n…\n{end}")
    }

    pub fn tail(&self) -> String {
        self.last(TAIL_BYTES)
    }

    fn last(&self, bytes: usize) -> String {
        text(&self.tail.range(self.tail.len().saturating_sub(bytes)..).copied().collect::<Vec<_>>())
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_move_keeps_its_first_and_its_last_lines_whole() {
        let mut transcript = Transcript::new(LogFile::default());
        for number in 0..5000 {
            transcript.add(format!("line {number:04}\r\n").as_bytes());
        }
        let text = transcript.this_move();
        assert!(text.starts_with("line 0000\n") && text.ends_with("line 4999\n") && text.len() < 10_000);
        assert_eq!(text.lines().filter(|line| line.len() != 9).collect::<Vec<_>>(), ["…"]);
    }
}
