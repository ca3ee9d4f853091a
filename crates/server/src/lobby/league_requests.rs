//! What the runtime tells the lobby about leagues, and asks of it.

use std::sync::Arc;

use protocol::{LeagueName, Name};
use store::league::{Fit, Online, OnlineBots};

use super::{
    leagues::{Ladder, LeagueTerms, LiveGame},
    router::Lobby,
};

impl Lobby {
    /// Makes these the leagues that there are, each with the highest `sequence` of its stored games. Returns how many
    /// members those have that are running.
    pub fn set_leagues(&mut self, all: &[(Arc<LeagueTerms>, i64)]) -> usize {
        let members = self.leagues.set_terms(all, &mut self.services);
        self.settle();
        members
    }

    /// The leagues that have ended, and whose last game has gone to the store.
    pub fn ended_leagues(&self) -> Vec<LeagueName> {
        self.leagues.ended(&self.services)
    }

    /// Gives a league new ratings, and returns the old ones to be dropped outside the lobby's lock.
    pub fn set_league_fit(&mut self, league: &LeagueName, fit: Arc<Fit>) -> Option<Arc<Fit>> {
        let replaced = self.leagues.get_mut(league)?.set_fit(fit);
        self.settle();
        Some(replaced)
    }

    /// Who is connected to each league, if that has changed since the last call.
    pub fn take_online_bots(&mut self) -> Option<OnlineBots> {
        self.leagues.take_online()
    }

    pub fn online_bots(&self, league: &LeagueName) -> Vec<Arc<Online>> {
        self.leagues.get(league).map(Ladder::online).unwrap_or_default()
    }

    /// The bot that is connected under `name`, and why it is being rested if it is.
    pub fn bot_status(&self, league: &LeagueName, name: &Name) -> (Option<Arc<Online>>, Option<String>) {
        self.leagues.get(league).map(|ladder| ladder.status(name, self.services.now.at)).unwrap_or_default()
    }

    /// The running games of a league's strongest bots, best first.
    pub fn top_games(&self, league: &LeagueName, count: usize) -> Vec<LiveGame> {
        self.leagues.get(league).map(|ladder| ladder.top_games(count)).unwrap_or_default()
    }
}
