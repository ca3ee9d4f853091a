//! Trying one bot against a random player, and explaining the first thing that it does wrong.

use std::{
    collections::HashMap,
    net::SocketAddr,
    num::NonZero,
    time::{Duration, Instant},
};

use engine::{Bot, Budget};
use server::Presence;
use uttt_core::{Cell, Game, Player, Position, Reason, Scoresheet, Seats};

use crate::{
    Entrant, Entry, Error, Event, Fault, MoveTimes, Plan, Settings, Stop, counted,
    entrant::Kind,
    error::Result,
    players::{Bench, Contender},
    printable,
    process::Log,
    run::{self, Assignment, Venue},
};

/// A bot plays once from each side, and a quick one plays on until either of these is reached.
const MOST_GAMES: u64 = 10;
const ENOUGH_TIME: Duration = Duration::from_secs(3);

/// How long a late answer is awaited, to tell a slow bot from a silent one.
const LATE: Duration = Duration::from_secs(5);

/// One line of a checkup, or several. The text is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// Something that works.
    Good(String),
    /// Something that may cost games.
    Warning(String),
    /// Something that does.
    Problem(String),
}

/// What a check found.
#[derive(Clone, Debug)]
pub struct Checkup {
    /// The bot's name.
    pub name: String,
    /// In the order to show them.
    pub findings: Vec<Finding>,
}

/// An opponent that repeats the moves of a given game for as long as it can.
struct Scripted {
    script: HashMap<Position, Cell>,
    otherwise: Box<dyn Bot>,
}

impl Bot for Scripted {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        self.script.get(position).copied().or_else(|| self.otherwise.choose(position, budget))
    }
}

/// Tries `entrant` in whole games or, if `sheet` has moves, once from the position after them.
pub async fn check(
    entrant: Entrant,
    sheet: &Scoresheet,
    settings: Settings,
    listen: &[SocketAddr],
    stop: &Stop,
    tell: &dyn Fn(Event<'_>),
) -> Result<Checkup> {
    if sheet.result().is_some() {
        return Err(Error::WrongCall("--moves: that game is over".into()));
    }
    let plan = Plan::new(vec![entrant, "random".parse()?], settings)?;
    let venue = Venue::open(&plan.entrants, &plan.settings, listen, axum::Router::new(), tell)?;
    let benches =
        [0, 1].map(|index| Bench::new(&venue, &plan.entrants[index], &plan.names[index], Log::default()));
    let trial = Trial { venue: &venue, bot: &benches[0], opponent: &benches[1], sheet };
    let findings = stop.unless_stopped(trial.findings()).await;
    drop(benches);
    venue.close().await;
    let findings = findings.unwrap_or_else(|| Err(Error::Failed("the check was interrupted".into())))?;
    Ok(Checkup { name: plan.names[0].to_string(), findings })
}

struct Trial<'a> {
    venue: &'a Venue<'a>,
    bot: &'a Bench<'a>,
    opponent: &'a Bench<'a>,
    sheet: &'a Scoresheet,
}

impl Trial<'_> {
    async fn findings(&self) -> Result<Vec<Finding>> {
        run::prepare(std::slice::from_ref(self.bot), NonZero::<usize>::MIN).await?;
        let (start, mut findings) = (Instant::now(), vec![Finding::Good("It starts.".into())]);
        let (mut games, mut times, mut slowest_later) = (0, MoveTimes::default(), 0);
        let (fewest, most) = if self.sheet.moves().is_empty() { (2, MOST_GAMES) } else { (1, 1) };
        while games < fewest || (games < most && start.elapsed() < ENOUGH_TIME) {
            let first = self.sheet.position().to_move();
            let seat = if games % 2 == 0 { first } else { first.opponent() };
            let entry = match self.play(games, seat).await? {
                Ok(entry) => entry,
                Err(problem) => {
                    findings.push(Finding::Problem(problem));
                    return Ok(findings);
                }
            };
            games += 1;
            for (index, (_, ms)) in entry.times().filter(|&(mover, _)| mover == seat).enumerate() {
                times.add(ms);
                slowest_later = slowest_later.max(if index > 0 { ms } else { 0 });
            }
            if !entry.sheet.moves().starts_with(self.sheet.moves()) {
                let why = "It did not reach that position: a CodinGame bot must replay the game, and it chose other moves.";
                findings.push(Finding::Warning(why.into()));
            }
        }
        let (moves, games) = (counted(times.moves, "legal move"), counted(games, "game"));
        findings.push(Finding::Good(format!(
            "It made {moves} in {games} of {}, and nothing was refused.",
            self.venue.variant
        )));
        findings.push(Finding::Good(format!(
            "A move took {:.0} ms on average, and at most {} ms.",
            times.mean(),
            times.longest
        )));
        let limit = self.venue.clock.move_ms;
        if limit > 0 && slowest_later >= limit - limit / 10 {
            let why = format!(
                "One move took {slowest_later} of the {limit} ms allowed. On a busy machine that would be too slow."
            );
            findings.push(Finding::Warning(why));
        }
        self.bot.dismiss().await;
        Ok(findings)
    }

    /// A game without a flaw, or the flaw.
    async fn play(&self, number: u64, seat: Player) -> Result<Result<Entry, String>> {
        let is_stdio = matches!(self.bot.entrant.kind, Kind::Stdio(_));
        let game = Assignment {
            id: format!("check-{}", number + 1),
            table: 0,
            opening: if is_stdio { Scoresheet::new(*self.sheet.start()) } else { self.sheet.clone() },
            benches: Seats::from_fn(|side| if side == seat { self.bot } else { self.opponent }),
            seeds: Seats::new(number, number),
        };
        let mut bot = match self.bot.take(number).await? {
            Ok(bot) => bot,
            Err(no_show) => return Ok(Err(printable(&no_show.explain(self.bot)))),
        };
        let opponent = self.scripted_opponent(number).await?;
        let contenders = if seat == Player::X { [&bot, &opponent] } else { [&opponent, &bot] };
        let Ok(hosted) = game.host(self.venue, contenders).await? else {
            return Ok(Err(
                "It left before the game began. A bot should stay connected from game to game.".into()
            ));
        };
        let (ended, refused) =
            (Instant::now(), hosted.refusals.iter().find(|refused| refused.player == seat).cloned());
        let mut entry = game.write_up(self.venue, hosted, contenders).await?;

        let what = match (refused, Fault::of(&entry).filter(|_| entry.culprit() == Some(seat))) {
            (Some(refused), _) if !is_stdio => {
                while entry.sheet.moves().len() > refused.ply {
                    entry.sheet.undo();
                }
                format!("It {}", run::refusal(&refused))
            }
            (_, Some(fault)) if entry.record.reason == Reason::Timeout => {
                lateness(&bot, &fault.what, ended).await
            }
            (_, Some(fault)) => format!("It {}", fault.what),
            (_, None) => {
                bot.games += 1;
                self.bot.give_back(bot);
                return Ok(Ok(entry));
            }
        };
        let command = game.reproduction(self.venue, &entry, seat);
        let details = crate::fault::details(
            &entry.sheet.position().to_string(),
            Some(&command),
            bot.output().as_deref(),
        );
        Ok(Err(format!("{}\n{details}", printable(&what))))
    }

    async fn scripted_opponent(&self, seed: u64) -> Result<Contender> {
        let random = "random"
            .parse::<engine::Spec>()
            .and_then(|spec| spec.build(self.venue.variant, seed, Default::default()));
        let otherwise = random.map_err(|error| Error::Failed(error.to_string()))?;
        let script = self.sheet.positions().zip(self.sheet.moves().iter().copied()).collect();
        let ticket = self.venue.server.issue_ticket(self.opponent.name.clone());
        let opponent = Contender::built_in(ticket, Box::new(Scripted { script, otherwise }), 0);
        opponent.reaches(|presence| presence == Presence::Ready).await;
        Ok(opponent)
    }
}

async fn lateness(bot: &Contender, fault: &str, ended: Instant) -> String {
    let advice = if bot.is_local() {
        "End each answer with a line break and flush it, and read no further than the listed moves."
    } else {
        "Answer every state whose current_turn is the player_id of the latest setup."
    };
    match bot.catch_up(LATE).await {
        Presence::Ready => format!(
            "It is too slow: {fault}. Its answer came {} ms after it had lost on time. \
             Think for less long, or give it more with --move-ms.",
            ended.elapsed().as_millis()
        ),
        Presence::Absent => format!("It is silent: {fault}, and then it left with no answer."),
        _ => format!("It is silent: {fault}, and no answer in {} s more. {advice}", LATE.as_secs()),
    }
}
