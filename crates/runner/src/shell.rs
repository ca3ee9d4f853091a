//! Commands as people type them: in a POSIX shell, or on Windows.

use std::borrow::Cow;

/// What runs a line that needs a shell.
pub const RUN_IN_SHELL: &str = if cfg!(windows) { "cmd /c" } else { "sh -c" };

/// The usual name of Python 3.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The words of a command, unless a quote is not closed.
pub(crate) fn split(text: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_for_windows(text) } else { shell_words::split(&with_forward_slashes(text)).ok() }
}

/// One word, written so that the user's shell passes it on as it is.
pub fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quote_for_powershell(word) } else { shell_words::quote(word) }
}

/// The command of a spec that has these `words`. Only those that need it are quoted.
pub fn join(words: &[String]) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "-_./:=,+@%~{}".contains(it);
    let quoted = words
        .iter()
        .map(|word| if !word.is_empty() && word.chars().all(is_plain) { word.into() } else { quote(word) });
    quoted.collect::<Vec<_>>().join(" ")
}

/// A command line that runs `words`, in `folder` if there is one, and then is back where it was.
pub fn line(words: impl IntoIterator<Item = String>, folder: Option<&str>) -> String {
    let command = words.into_iter().map(|word| quote(&word).into_owned()).collect::<Vec<_>>().join(" ");
    match folder.map(quote) {
        Some(folder) if cfg!(windows) => {
            format!("Push-Location -LiteralPath {folder}; {command}; Pop-Location")
        }
        Some(folder) => format!("(cd {folder} && {command})"),
        None => command,
    }
}

/// The arguments of `cmd /c LINE`, as they must stand on its command line. `cmd` takes no backslash for an escape, so
/// the usual quoting would break a quoted path in the line. With `/s` it strips only the outer quotes.
#[cfg(any(windows, test))]
pub(crate) fn cmd_arguments(words: &[std::ffi::OsString]) -> Option<String> {
    let words = words.iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>()?;
    let name = words.first()?.rsplit(['/', '\\']).next()?.to_lowercase();
    let run = words.iter().position(|word| word.eq_ignore_ascii_case("/c"));
    let run = run.filter(|_| matches!(name.as_str(), "cmd" | "cmd.exe"))?;
    let quoted = |word: &&str| match word {
        _ if word.is_empty() || word.contains(' ') && !word.contains('"') => format!("\"{word}\""),
        _ => word.to_string(),
    };
    let line = match &words[run + 1..] {
        [line] => line.to_string(),
        several => several.iter().map(quoted).collect::<Vec<_>>().join(" "),
    };
    Some([&words[1..run], &["/s", "/c", &format!("\"{line}\"")]].concat().join(" "))
}

/// A backslash is part of a path. Double quotes group anywhere. Single quotes, which Windows PowerShell passes on
/// more reliably, group from the start of a word, so that `C:\Users\O'Neill` needs none.
fn split_for_windows(text: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, quote) {
            // Inside quotes, two of them stand for one.
            (_, Some(open)) if character == open && characters.next_if_eq(&open).is_none() => quote = None,
            (_, None) if character == '"' || character == '\'' && word.is_none() => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (_, None) if character.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// It prefers double quotes, which suit `cmd` too.
fn quote_for_powershell(word: &str) -> Cow<'_, str> {
    const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
    if !word.is_empty() && word.chars().all(|each| each.is_alphanumeric() || r"-_./\:".contains(each)) {
        word.into()
    } else if word.contains(['$', '`', '"', '“', '”', '„']) {
        let doubled = SINGLE_QUOTES
            .iter()
            .fold(word.to_owned(), |word, &quote| word.replace(quote, &format!("{quote}{quote}")));
        format!("'{doubled}'").into()
    } else {
        format!("\"{word}\"").into()
    }
}

/// Reads `agents\bot.py` as a path typed on Windows: outside quotes, a backslash before a letter escapes nothing.
fn with_forward_slashes(text: &str) -> String {
    let mut converted = String::new();
    let mut quote = None;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let starts_a_name = |next: &char| next.is_alphanumeric() || matches!(next, '.' | '_');
        match (character, quote) {
            ('\\', None) if characters.peek().is_some_and(starts_a_name) => converted.push('/'),
            ('\\', None | Some('"')) => {
                converted.extend(Some(character).into_iter().chain(characters.next()))
            }
            _ => {
                if matches!(character, '\'' | '"') && quote.is_none_or(|open| open == character) {
                    quote = quote.xor(Some(character));
                }
                converted.push(character);
            }
        }
    }
    converted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_backslashes_and_apostrophes_belong_to_paths() {
        for (text, words) in [
            (r"python agents\bot.py  #1", &["python", r"agents\bot.py", "#1"][..]),
            (
                r#""C:\Program Files\py.exe" "D:\my bots\" """#,
                &[r"C:\Program Files\py.exe", r"D:\my bots\", ""],
            ),
            (r"'\\host\my bots\bot.exe' C:\Users\O'Neill", &[r"\\host\my bots\bot.exe", r"C:\Users\O'Neill"]),
            (r#"bot --book="a b" 'it''s' "say ""hi""""#, &["bot", "--book=a b", "it's", r#"say "hi""#]),
        ] {
            assert_eq!(split_for_windows(text).unwrap(), words);
        }
        assert_eq!(split_for_windows(r#"python "my bot.py"#), None);
    }

    #[test]
    fn cmd_gets_its_line_with_the_quotes_as_typed() {
        let arguments =
            |text| cmd_arguments(&Vec::from_iter(split_for_windows(text)?.into_iter().map(Into::into)));
        for (text, expected) in [
            (r#"cmd /c '"C:\my bots\a.exe" < "in put"'"#, r#"/s /c ""C:\my bots\a.exe" < "in put"""#),
            (r#"C:\Windows\CMD.EXE /d /C "my bot.bat" 3"#, r#"/d /s /c ""my bot.bat" 3""#),
        ] {
            assert_eq!(arguments(text).as_deref(), Some(expected));
        }
        assert_eq!(arguments("bot.exe /c 'a b'"), None);
    }

    #[test]
    fn powershell_is_given_nothing_to_expand() {
        let quoted = [r".\bot.exe", "4,4", "run:python it's.py", "$a's", ""].map(quote_for_powershell);
        assert_eq!(quoted, [r".\bot.exe", r#""4,4""#, r#""run:python it's.py""#, "'$a''s'", r#""""#]);
    }
}
