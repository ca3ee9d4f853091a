//! Whether to use colour, and which.

use std::{
    env,
    fmt::Display,
    io::{self, IsTerminal},
};

use anstyle::AnsiColor;
use uttt_core::Player;

// Only the sixteen named colours are used, since the terminal's theme keeps those readable.
pub(crate) const DIM: anstyle::Style = anstyle::Style::new().dimmed();
pub(crate) const BOLD: anstyle::Style = anstyle::Style::new().bold();
pub(crate) const PLAYABLE: anstyle::Style = AnsiColor::Green.on_default();

pub(crate) fn mark_style(player: Player) -> anstyle::Style {
    [AnsiColor::Red, AnsiColor::Cyan][player.index()].on_default().bold()
}

/// How text is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// ASCII, with no escape codes.
    Plain,
    /// Colour and box-drawing characters.
    Colour,
}

impl Style {
    /// Colour if standard output is a terminal that takes it and `NO_COLOR` is not set.
    pub fn for_stdout() -> Self {
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|name| name == "dumb");
        // Wine's console says that it takes escape codes, and then wraps lines as if they were text.
        let is_wine = cfg!(windows) && env::var_os("WINECONFIGDIR").is_some();
        let usable = io::stdout().is_terminal()
            && !is_wine
            && anstyle_query::windows::enable_ansi_colors() != Some(false);
        if usable && !refused { Self::Colour } else { Self::Plain }
    }

    /// `X` or `O`, in that player's colour.
    pub fn mark(self, player: Player) -> String {
        self.paint(mark_style(player), player)
    }

    pub(crate) fn paint(self, style: anstyle::Style, text: impl Display) -> String {
        match self {
            Self::Plain => text.to_string(),
            Self::Colour => format!("{style}{text}{style:#}"),
        }
    }

    pub(crate) fn pick<T>(self, plain: T, colour: T) -> T {
        match self {
            Self::Plain => plain,
            Self::Colour => colour,
        }
    }
}
