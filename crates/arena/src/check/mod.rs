//! Trying one bot against a random player, and explaining the first thing that it does wrong.

mod finding;
mod timing;

use std::{
    collections::HashMap,
    net::SocketAddr,
    num::NonZero,
    time::{Duration, Instant},
};

use engine::{Bot, Budget};
pub use finding::Finding;
use timing::{Timing, describe_timeout};
use uttt_core::{Cell, Game, Player, Position, Reason, Scoresheet, Seats};

use crate::{
    embedded_server::EmbeddedServer,
    entrant::{Entrant, PlayerKind},
    error::{Error, Result},
    event::Event,
    fault::{self, Fault},
    game::{GameError, PendingGame, describe_refusal},
    plan::{Plan, Settings},
    played_game::PlayedGame,
    players::{BotInstance, BotPool, LaunchError, Launcher, prepare_all},
    process::LogFile,
    stop::Stop,
    text::{pluralize, printable},
};

/// A bot plays once from each side, and a quick one plays on until either of these limits is reached.
const MAX_GAMES: u64 = 10;
const MAX_DURATION: Duration = Duration::from_secs(3);

/// What a check found.
#[derive(Clone, Debug)]
pub struct CheckReport {
    /// The bot's name.
    pub name: String,
    /// The findings, in the order to show them.
    pub findings: Vec<Finding>,
}

/// Why a check ends early.
enum CheckError {
    /// The bot did this wrong.
    Problem(String),
    /// The arena is to blame.
    Arena(Error),
}

impl From<Error> for CheckError {
    fn from(error: Error) -> Self {
        Self::Arena(error)
    }
}

/// An opponent that repeats the moves of a given game for as long as it can.
struct ScriptedBot {
    script: HashMap<Position, Cell>,
    fallback: Box<dyn Bot>,
}

impl Bot for ScriptedBot {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        self.script.get(position).copied().or_else(|| self.fallback.choose(position, budget))
    }
}

/// Tries `entrant` in whole games or, if `sheet` has moves, once from the position after them.
pub async fn check(
    entrant: Entrant,
    sheet: &Scoresheet,
    settings: Settings,
    listen: &[SocketAddr],
    stop: &Stop,
    on_event: &dyn Fn(Event<'_>),
) -> Result<CheckReport> {
    if sheet.result().is_some() {
        return Err(Error::Usage("--moves: that game is over".into()));
    }
    let plan = Plan::new(vec![entrant, "random".parse()?], settings)?;
    let server = EmbeddedServer::start(plan.entrants(), listen, axum::Router::new())?;
    let [bot, opponent] =
        [0, 1].map(|index| BotPool::new(Launcher::new(&server, &plan, index, LogFile::default()), on_event));
    let checker = Checker { server: &server, settings: plan.settings(), bot, opponent, sheet };
    let findings = stop.unless_requested(checker.findings()).await;
    drop(checker);
    server.close().await;
    let findings = findings.unwrap_or_else(|| Err(Error::Failed("the check was interrupted".into())))?;
    Ok(CheckReport { name: plan.names()[0].to_string(), findings })
}

struct Checker<'a> {
    server: &'a EmbeddedServer,
    settings: &'a Settings,
    bot: BotPool<'a>,
    opponent: BotPool<'a>,
    sheet: &'a Scoresheet,
}

impl Checker<'_> {
    async fn findings(&self) -> Result<Vec<Finding>> {
        prepare_all(std::slice::from_ref(&self.bot), NonZero::<usize>::MIN).await?;
        let start = Instant::now();
        let mut findings = vec![Finding::Good("It starts.".into())];
        let mut games = 0;
        let mut timing = Timing::new(self.settings.time_control);
        let wanted = if self.sheet.moves().is_empty() { 2..=MAX_GAMES } else { 1..=1 };
        while games < *wanted.start() || (games < *wanted.end() && start.elapsed() < MAX_DURATION) {
            let first = self.sheet.position().to_move();
            let seat = if games % 2 == 0 { first } else { first.opponent() };
            let game = match self.play(games, seat).await {
                Ok(game) => game,
                Err(CheckError::Problem(problem)) => {
                    findings.push(Finding::Problem(problem));
                    return Ok(findings);
                }
                Err(CheckError::Arena(error)) => return Err(error),
            };
            games += 1;
            timing.add(&game, seat);
            if !game.sheet.moves().starts_with(self.sheet.moves()) {
                let why = "It did not reach that position: a CodinGame bot must replay the game, and it chose other moves.";
                findings.push(Finding::Warning(why.into()));
            }
        }
        findings.push(Finding::Good(format!(
            "It made {} in {} of {}, and nothing was refused.",
            pluralize(timing.moves(), "legal move"),
            pluralize(games, "game"),
            self.settings.variant
        )));
        findings.extend(timing.findings());
        self.bot.shut_down().await;
        Ok(findings)
    }

    /// Plays one game with the bot in `seat`.
    async fn play(&self, number: u64, seat: Player) -> Result<PlayedGame, CheckError> {
        let is_stdio = matches!(self.bot.entrant().kind, PlayerKind::Stdio(_));
        let pending = PendingGame {
            id: format!("check-{}", number + 1),
            table: 0,
            opening: if is_stdio { Scoresheet::new(*self.sheet.start()) } else { self.sheet.clone() },
            time_control: self.settings.time_control,
            pools: Seats::from_fn(|side| if side == seat { &self.bot } else { &self.opponent }),
            seeds: Seats::new(number, number),
        };
        let mut bot = self.bot.acquire(number).await.map_err(|error| match error {
            LaunchError::Bot(failure) => CheckError::Problem(printable(&self.bot.describe(&failure))),
            LaunchError::Arena(error) => CheckError::Arena(error),
        })?;
        let opponent = self.scripted_opponent(number).await?;
        let bots = if seat == Player::X { [&bot, &opponent] } else { [&opponent, &bot] };
        let finished = pending.host(self.server, bots).await.map_err(|error| match error {
            GameError::Absent(..) => CheckError::Problem(
                "It left before the game began. A bot should stay connected from game to game.".into(),
            ),
            GameError::Arena(error) => CheckError::Arena(error),
        })?;
        let ended = Instant::now();
        let refused = finished.refusals.iter().find(|refused| refused.player == seat).cloned();
        let mut game = pending.add_evidence(finished, bots).await?;

        let what = match (refused, Fault::of(&game).filter(|_| game.seat_at_fault() == Some(seat))) {
            (Some(refused), _) if !is_stdio => {
                while game.sheet.moves().len() > refused.ply {
                    game.sheet.undo();
                }
                format!("It {}", describe_refusal(&refused))
            }
            (_, Some(fault)) if game.record.reason == Reason::Timeout => {
                let is_bank_spent = timing::is_bank_the_limit(&game, seat, self.settings.time_control);
                describe_timeout(&bot, &fault.what, ended, is_bank_spent).await
            }
            (_, Some(fault)) => format!("It {}", fault.what),
            (_, None) => {
                bot.count_finished_game();
                self.bot.release(bot);
                return Ok(game);
            }
        };
        let position = game.sheet.position().to_string();
        let command = pending.reproduction(&game, seat);
        let details = fault::details(&position, Some(&command), bot.last_output().as_deref());
        Err(CheckError::Problem(format!("{}\n{details}", printable(&what))))
    }

    async fn scripted_opponent(&self, seed: u64) -> Result<BotInstance> {
        let random = "random"
            .parse::<engine::Spec>()
            .and_then(|spec| spec.build(self.settings.variant, seed, Default::default()));
        let fallback = random.map_err(|error| Error::Failed(error.to_string()))?;
        let script = self.sheet.positions().zip(self.sheet.moves().iter().copied()).collect();
        let ticket = self.server.issue_ticket(self.opponent.name());
        let bot = Box::new(ScriptedBot { script, fallback });
        Ok(BotInstance::built_in(ticket, bot, false))
    }
}
