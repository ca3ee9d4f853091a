//! `uttt league`: making leagues, keeping their members, and their standings.

mod standings;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Context;
use arena::DEFAULT_TIME_CONTROL;
use jiff::Timestamp;
use protocol::{LeagueName, Name};
use records::csv::{self, Cell, Column};
use server::DbArgs;
use standings::Format;
use store::{
    date,
    league::{LeagueAdmin, LeagueError, LeagueSettings},
};
use uttt_core::{TimeControl, Variant, text::pluralize};

use crate::{clock::ClockArgs, failure::usage_error};

#[derive(clap::Args)]
pub struct Command {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    db: DbArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a league for members only
    #[command(args_override_self = true)]
    Create {
        /// Up to 40 letters, digits, - or _
        name: LeagueName,
        /// ultimate, ultimate-count, ultimate-sender, classic, grid:N, grid:N:K, grid:WxH:K or odds-evens
        #[arg(long, value_name = "V", default_value_t)]
        variant: Variant,
        #[command(flatten)]
        clock: ClockArgs,
        /// When the standings become final, as in 2027-01-31T18:00+01:00; in UTC unless it has an offset
        #[arg(long, value_name = "TIME", value_parser = date::parse)]
        ends: Option<Timestamp>,
    },
    /// Add members, and print the keys of those who are new as CSV. A key is never shown again
    #[command(group = clap::ArgGroup::new("members").required(true).multiple(true))]
    Enroll {
        /// The league
        #[arg(value_name = "NAME")]
        league: LeagueName,
        /// A CSV file with a column called name
        #[arg(long, value_name = "FILE", group = "members")]
        roster: Option<PathBuf>,
        /// One member; can be repeated
        #[arg(long, value_name = "MEMBER", group = "members")]
        name: Vec<Name>,
    },
    /// Give a member a new key. A bot that is connected with the old one is closed
    Rekey {
        /// The league
        name: LeagueName,
        /// The member's name
        #[arg(value_parser = |text: &str| Name::try_from(text.to_owned()))]
        member: Name,
    },
    /// Take a member out of the standings. Its games stay
    Remove {
        /// The league
        name: LeagueName,
        /// The member's name
        #[arg(value_parser = |text: &str| Name::try_from(text.to_owned()))]
        member: Name,
    },
    /// Move a league's end
    Reschedule {
        /// The league
        name: LeagueName,
        /// When the standings become final; in UTC unless it has an offset
        #[arg(long, value_name = "TIME", value_parser = date::parse)]
        ends: Timestamp,
    },
    /// List the leagues
    List,
    /// Print a league's standings
    Standings {
        /// The league
        name: LeagueName,
        /// A table to read, CSV for a grade book, or the JSON of /api/leagues/NAME
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        format: Format,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        self.action.run(&self.db.path()?).map_err(|error| match error.downcast_ref() {
            None | Some(LeagueError::Store(_)) => error,
            Some(mistake) => usage_error(mistake),
        })
    }
}

impl Action {
    fn run(self, path: &Path) -> anyhow::Result<()> {
        match self {
            Self::Create { name, variant, clock, ends } => {
                let settings = LeagueSettings { name, variant, ends, time_control: league_clock(&clock)? };
                LeagueAdmin::create_database(path)?.create(&settings)?;
                let name = &settings.name;
                writeln!(io::stdout(), "Created {name}: {}", terms(&settings))?;
                warn_if_past(ends);
                note(&format!("Add its members with: uttt league enroll {name} --roster FILE"));
            }
            Self::Enroll { league, roster, name: mut names } => {
                let listed = roster.as_deref().map(arena::read_names).transpose().map_err(usage_error)?;
                names.splice(..0, listed.into_iter().flatten());
                let enrolled = LeagueAdmin::open(path)?.enroll(&league, &names)?;
                print_keys(&enrolled)?;
                note(&match (pluralize(enrolled.len() as u64, "new member"), names.len() - enrolled.len()) {
                    (new, 0) => format!("Enrolled {new}. The keys are not shown again."),
                    (new, known) => format!(
                        "Enrolled {new}; {known} had a key already, which `uttt league rekey` replaces."
                    ),
                });
            }
            Self::Rekey { name, member } => {
                let key = LeagueAdmin::open(path)?.rekey(&name, &member)?;
                print_keys(&[(member, key)])?;
            }
            Self::Remove { name, member } => {
                LeagueAdmin::open(path)?.remove(&name, &member)?;
                writeln!(io::stdout(), "Removed {member} from {name}. Its games stay.")?;
            }
            Self::Reschedule { name, ends } => {
                LeagueAdmin::open(path)?.reschedule(&name, ends)?;
                writeln!(io::stdout(), "{name} now ends on {}.", date::describe(ends))?;
                warn_if_past(Some(ends));
            }
            Self::List => {
                for league in LeagueAdmin::open_to_read(path)?.list()? {
                    writeln!(io::stdout(), "{}: {}", league.name, terms(&league))?;
                }
            }
            Self::Standings { name, format } => {
                standings::print(&LeagueAdmin::open_to_read(path)?.standings(&name)?, format)?;
            }
        }
        Ok(())
    }
}

fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

fn warn_if_past(ends: Option<Timestamp>) {
    if ends.is_some_and(|ends| ends <= Timestamp::now()) {
        note("That end has passed, so no bot can join. `uttt league reschedule` moves it.");
    }
}

fn league_clock(flags: &ClockArgs) -> anyhow::Result<TimeControl> {
    let clock = flags.time_control(DEFAULT_TIME_CONTROL);
    if clock.increment_ms > 0 && clock.bank_ms == 0 {
        Err(usage_error("--increment-ms adds to a bank, and there is none: give --bank-ms too"))
    } else if !clock.is_timed() {
        Err(usage_error(
            "a league needs a clock, or a bot could stall for ever: give --move-ms or --bank-ms above 0",
        ))
    } else {
        Ok(clock)
    }
}

/// As in "ultimate, 1000 ms a move, no end".
fn terms(league: &LeagueSettings) -> String {
    let TimeControl { move_ms, bank_ms, increment_ms, .. } = league.time_control;
    let tense = if league.has_ended(SystemTime::now()) { "ended" } else { "ends" };
    let parts = [
        Some(league.variant.to_string()),
        (move_ms > 0).then(|| format!("{move_ms} ms a move")),
        (bank_ms > 0).then(|| format!("{bank_ms} ms a game")),
        (increment_ms > 0).then(|| format!("{increment_ms} ms added each move")),
        Some(league.ends.map_or("no end".into(), |ends| format!("{tense} {}", date::describe(ends)))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn print_keys(members: &[(Name, String)]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    let columns: [Column<(Name, String)>; 2] =
        [("name", |(name, _)| Cell::name(name.as_str())), ("key", |(_, key)| Cell::plain(key))];
    let printed = csv::write(&mut out, &columns, members).and_then(|()| out.flush());
    // Even a closed pipe is a failure here, since the keys are nowhere else.
    printed
        .map_err(|error| anyhow::anyhow!("{error}"))
        .context("not every key was printed. `uttt league rekey` makes new ones")
}
