//! The line of a crashed program's output that says what went wrong.

use uttt_core::text::{printable, truncate};

const MAX_CHARS: usize = 200;

/// The last uncaught exception, panic or failed assertion in `output`, on one line.
pub fn exception_line(output: &str) -> Option<String> {
    let lines: Vec<&str> = output.lines().collect();
    let line = (0..lines.len()).rev().find_map(|index| reported_at(&lines[index..]))?;
    Some(printable(&truncate(line.trim(), MAX_CHARS)))
}

/// What the report that begins with the first of `lines` says, if one does.
fn reported_at(lines: &[&str]) -> Option<String> {
    let (line, later) = lines.split_first()?;
    let next = later.first().map_or("", |next| next.trim());
    if line.starts_with("Traceback (most recent call last)") {
        later.iter().find(|line| !line.starts_with(' ')).map(|&line| line.into())
    } else if let Some((_, place)) =
        line.strip_prefix("thread '").and_then(|it| it.split_once(" panicked at "))
    {
        Some(format!("a panic at {place} {next}"))
    } else if let Some(kind) = line.strip_prefix("terminate called after throwing an instance of ") {
        let what = next.strip_prefix("what():").map(|what| format!(": {}", what.trim()));
        Some(format!("{}{}", kind.trim_matches('\''), what.unwrap_or_default()))
    } else if let Some(thread) = line.strip_prefix("Exception in thread \"") {
        thread.split_once("\" ").map(|(_, exception)| exception.into())
    } else {
        let line = line.strip_prefix("Unhandled exception. ").unwrap_or(line);
        let is_assertion = line.contains("Assertion ") && line.ends_with("failed.");
        (is_assertion || line.starts_with("panic: ") || names_an_exception(line)).then(|| line.into())
    }
}

/// As in `TypeError: x is not a function`.
fn names_an_exception(line: &str) -> bool {
    let Some((name, _)) = line.split_once(": ") else { return false };
    !name.contains(' ') && (name.ends_with("Error") || name.ends_with("Exception"))
}

#[cfg(test)]
mod tests {
    use super::exception_line;

    #[test]
    fn the_line_is_found_whatever_the_language_and_whatever_follows_it() {
        for (output, expected) in [
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 3\n\nDuring that:\n\n\
                 Traceback (most recent call last):\n  File \"a.py\", line 3\n    raise Stuck\nStuck\nbye",
                Some("Stuck"),
            ),
            (
                "…\n    1 / 0\nZeroDivisionError: division by zero\n",
                Some("ZeroDivisionError: division by zero"),
            ),
            (
                "thread 'main' (7) panicked at src/main.rs:4:5:\nno move\nnote: run with a backtrace",
                Some("a panic at src/main.rs:4:5: no move"),
            ),
            (
                "terminate called after throwing an instance of 'std::out_of_range'\n  what():  vector",
                Some("std::out_of_range: vector"),
            ),
            (
                "Exception in thread \"main\" java.lang.NullPointerException\n\tat Bot.main(Bot.java:3)",
                Some("java.lang.NullPointerException"),
            ),
            ("bot: bot.c:9: main: Assertion `n' failed.", Some("bot: bot.c:9: main: Assertion `n' failed.")),
            ("TypeError: x is null\n    at choose (bot.js:2:1)\n\nNode.js v20", Some("TypeError: x is null")),
            ("depth 3: no Error: here\nthinking", None),
        ] {
            assert_eq!(exception_line(output).as_deref(), expected, "{output}");
        }
    }
}
