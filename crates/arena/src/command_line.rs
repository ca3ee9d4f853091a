//! A bot's command: its words, and the files that they name.

use std::{
    env,
    path::{Path, PathBuf},
};

const SCRIPT_EXTENSIONS: [&str; 10] = ["py", "js", "mjs", "ts", "jar", "rb", "sh", "pl", "lua", "jl"];

/// A program and its arguments; never empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CommandLine {
    text: String,
    words: Vec<String>,
}

impl CommandLine {
    /// `kind` is the word before the colon, for the messages.
    pub fn parse(kind: &str, text: &str) -> Result<Self, String> {
        // On Windows a backslash is part of a path.
        let escaped = if cfg!(windows) { text.replace('\\', r"\\") } else { with_forward_slashes(text) };
        let words = shell_words::split(&escaped).map_err(|_| format!("a quote is not closed in {text}"))?;
        if words.first().is_none_or(String::is_empty) {
            return Err(format!("{kind}: needs a command, as in \"{kind}:python3 bot.py\""));
        }
        let is_unquoted = |word: &&String| text.split_whitespace().any(|unquoted| unquoted == *word);
        if let Some(operator) = words.iter().filter(is_unquoted).find(|word| needs_shell(word)) {
            let command = shell_words::quote(text);
            return Err(format!(
                "no shell runs the command, so {operator} would not work: leave it out, or write {kind}:sh -c {command}"
            ));
        }
        Ok(Self { text: text.to_owned(), words })
    }

    /// The command as it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn program(&self) -> &str {
        &self.words[0]
    }

    /// The first argument that is no option. For an interpreter, that is what it runs.
    pub fn operand(&self) -> Option<&str> {
        self.words[1..].iter().map(String::as_str).find(|word| !word.starts_with('-'))
    }

    /// The script's name, or else the program's.
    pub fn default_name(&self) -> String {
        let after = |flag| self.words.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1].clone());
        let stem =
            |word: &String| Path::new(word).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let script = self.words.iter().find(|word| is_script(word)).map(stem);
        script.or_else(|| after("--bin")).or_else(|| after("-m")).unwrap_or_else(|| stem(&self.words[0]))
    }
}

pub(crate) fn extension(word: &str) -> &str {
    Path::new(word).extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

pub(crate) fn is_script(word: &str) -> bool {
    SCRIPT_EXTENSIONS.contains(&extension(word))
}

/// `word`, with the home folder in place of a leading `~/`.
pub(crate) fn expand_home(word: &str) -> PathBuf {
    word.strip_prefix("~/").zip(env::home_dir()).map_or(word.into(), |(rest, home)| home.join(rest))
}

/// Whether `word` is a redirection, a pipe or a separator of commands.
fn needs_shell(word: &str) -> bool {
    word == ";"
        || word.starts_with(['|', '&'])
        || word.trim_start_matches(['0', '1', '2']).starts_with(['<', '>'])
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_typed_on_windows_works_and_escapes_stay() {
        for (text, words) in [
            (r"python3 agents\bot.py", &["python3", "agents/bot.py"][..]),
            (r".\bin\..\_bot", &["./bin/../_bot"]),
            (r#"my\ bot 'a\n' "b\"\n" c\\d"#, &["my bot", r"a\n", r#"b"\n"#, r"c\d"]),
            (r#""it's" a\b"#, &["it's", "a/b"]),
        ] {
            assert_eq!(CommandLine::parse("run", text).unwrap().words(), words);
        }
    }

    #[test]
    fn what_needs_a_shell_is_refused_unless_it_is_quoted() {
        for operator in ["2>/dev/null", ">log", ">>log", "1>&2", "&>log", "<moves", "|tee", "&&", "&", ";"] {
            let message = CommandLine::parse("run", &format!("./bot {operator} x")).unwrap_err();
            assert!(message.contains(&format!("{operator} would not work")), "{message}");
            assert!(CommandLine::parse("run", &format!("./bot '{operator}'")).is_ok());
        }
        assert!(CommandLine::parse("run", "sh -c './bot 2>/dev/null | cat' ws://h/?a=1&b=2").is_ok());
    }
}
