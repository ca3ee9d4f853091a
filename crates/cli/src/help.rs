//! The list of commands in `uttt --help`, by job.

use std::fmt::Write;

use clap::{Command, builder::StyledStr};

const GROUPS: [(&str, &[&str]); 7] = [
    ("Play", &["play"]),
    ("Write and improve a bot", &["new", "check", "rate", "review", "ask", "tune", "sweep"]),
    ("Compare bots", &["match", "tournament", "grade", "report"]),
    ("Run a server, or play on one", &["serve", "health", "league", "connect"]),
    ("Look after the stored games", &["export", "import", "backup", "restore", "repair", "prune"]),
    ("Study a position", &["analyze", "solve", "openings", "perft"]),
    ("Use and measure the engine", &["stdio", "puzzles", "bench"]),
];

/// `cli`, with its commands listed under headings. clap has only one heading for them all.
pub fn grouped(cli: Command) -> Command {
    let styles = cli.get_styles();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let width = GROUPS.iter().flat_map(|(_, names)| *names).map(|name| name.len()).max().unwrap_or(0);
    let mut list = StyledStr::new();
    for (title, names) in GROUPS {
        let _ = writeln!(list, "{heading}{title}:{heading:#}");
        for &name in names {
            let about = cli.find_subcommand(name).and_then(Command::get_about).cloned().unwrap_or_default();
            let _ = writeln!(list, "  {literal}{name:<width$}{literal:#}  {about}");
        }
        let _ = writeln!(list);
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{heading}Options:{heading:#}\n{{options}}\n\n\
         `uttt help COMMAND` has each command's flags.",
        list.ansi()
    );
    cli.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group_and_fits_a_line() {
        let cli = crate::Cli::command();
        let mut commands: Vec<_> =
            cli.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name).collect();
        let mut listed: Vec<_> = GROUPS.iter().flat_map(|(_, names)| *names).copied().collect();
        commands.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, commands);
        let help = grouped(cli).render_help().to_string();
        assert!(help.contains("Compare bots:\n  match       Find out which"), "{help}");
        assert_eq!(help.lines().find(|line| line.len() > 80), None);
    }
}
