//! Which of the server's prompts the agent has still to answer, and whether an answer is still wanted.

use protocol::Action;
use uttt_core::{Cell, Game};

use crate::{Error, Turn};

#[derive(Debug)]
pub(crate) struct Prompt {
    pub(crate) turn: Turn,
    /// The number to echo. A plain server gives none.
    pub(crate) number: Option<u64>,
    pub(crate) game_id: Option<String>,
}

impl Prompt {
    fn is_same_request(&self, other: &Self) -> bool {
        self.game_id.is_some() && self.game_id == other.game_id && self.turn.position == other.turn.position
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PromptStatus {
    Wanted,
    /// Its game has ended, or a later prompt has come.
    Late,
    /// Its connection was lost, and its number is not valid on the next one.
    Disconnected,
}

#[derive(Debug, Default)]
pub(crate) struct Prompts {
    waiting: Option<(Prompt, PromptStatus)>,
    current: Option<(Prompt, PromptStatus)>,
    /// The answer to a prompt whose connection was lost, in case the server asks again after a resume.
    unsent: Option<(Prompt, Cell)>,
}

impl Prompts {
    /// Takes a prompt from the server, and gives the answer if it is known already.
    pub(crate) fn ask(&mut self, prompt: Prompt) -> Option<Action> {
        if let Some((old, cell)) = self.unsent.take().filter(|(old, _)| old.is_same_request(&prompt)) {
            return Some(old.turn.action(cell, prompt.number));
        }
        match &mut self.current {
            Some((old, status @ PromptStatus::Disconnected)) if old.is_same_request(&prompt) => {
                old.number = prompt.number;
                *status = PromptStatus::Wanted;
            }
            _ => {
                self.expire();
                self.waiting = Some((prompt, PromptStatus::Wanted));
            }
        }
        None
    }

    /// Hands the agent the latest prompt.
    pub(crate) fn take(&mut self) -> Option<Turn> {
        self.current = self.waiting.take();
        self.current.as_ref().map(|(prompt, _)| prompt.turn.clone())
    }

    /// What to send for the agent's move, if anything.
    pub(crate) fn answer(&mut self, cell: Cell) -> Result<Option<Action>, Error> {
        let Some((prompt, status)) = self.current.take() else { return Ok(None) };
        match (status, prompt.number) {
            // An arena starts no game until it has even a late answer, and the number keeps that from being played.
            (PromptStatus::Wanted | PromptStatus::Late, Some(_)) => {}
            (PromptStatus::Wanted, None) => prompt.turn.position.check(cell).map_err(Error::Illegal)?,
            // A plain server would play it in the next game.
            (PromptStatus::Late, None) => return Ok(None),
            (PromptStatus::Disconnected, _) => {
                self.unsent = Some((prompt, cell));
                return Ok(None);
            }
        }
        Ok(Some(prompt.turn.action(cell, prompt.number)))
    }

    /// Drops the current prompt, and says whether its game is still running.
    pub(crate) fn give_up(&mut self) -> bool {
        self.current.take().is_some_and(|(_, status)| status == PromptStatus::Wanted)
    }

    /// Tells the agent to stop thinking about anything asked so far.
    pub(crate) fn expire(&mut self) {
        for (prompt, status) in self.waiting.iter_mut().chain(&mut self.current) {
            prompt.turn.cancel();
            // A cancelled search's move must not be used even if its position is asked for again.
            prompt.game_id = None;
            if *status == PromptStatus::Wanted {
                *status = PromptStatus::Late;
            }
        }
    }

    /// Notes that the connection is gone. The agent keeps thinking, since the game may be resumed.
    pub(crate) fn disconnect(&mut self) {
        self.waiting = None;
        if let Some((_, status)) = &mut self.current {
            *status = PromptStatus::Disconnected;
        }
    }
}

#[cfg(test)]
mod tests {
    use uttt_core::{Player, Position, Variant};

    use super::*;

    const CELL: Cell = Cell::new(1, 1);

    fn prompt(number: Option<u64>, game: &str) -> Prompt {
        let turn = Turn::new(Position::new(Variant::Classic, Player::X));
        Prompt { turn, number, game_id: number.map(|_| game.to_owned()) }
    }

    fn thinking(number: Option<u64>) -> (Prompts, Turn) {
        let mut prompts = Prompts::default();
        prompts.ask(prompt(number, "a"));
        let turn = prompts.take().unwrap();
        (prompts, turn)
    }

    #[test]
    fn a_late_move_is_sent_only_with_its_number() {
        for (number, expected) in [(Some(7), Some(Action::play(CELL, Some(7)))), (None, None)] {
            let (mut prompts, turn) = thinking(number);
            prompts.expire();
            assert!(turn.should_stop());
            assert_eq!(prompts.answer(CELL).unwrap(), expected);
        }
    }

    #[test]
    fn thinking_goes_on_through_a_resume() {
        let (mut prompts, turn) = thinking(Some(7));
        prompts.disconnect();
        assert_eq!(prompts.ask(prompt(Some(1), "a")), None);
        assert!(!turn.should_stop());
        assert_eq!(prompts.answer(CELL).unwrap(), Some(Action::play(CELL, Some(1))));
        assert!(prompts.take().is_none());
    }

    #[test]
    fn a_move_made_while_away_is_sent_after_the_resume() {
        let (mut prompts, _) = thinking(Some(7));
        prompts.disconnect();
        assert_eq!(prompts.answer(CELL).unwrap(), None);
        assert_eq!(prompts.ask(prompt(Some(1), "a")), Some(Action::play(CELL, Some(1))));
    }

    #[test]
    fn a_move_for_a_lost_connection_never_lands_in_another_game() {
        let (mut prompts, turn) = thinking(Some(7));
        prompts.disconnect();
        assert_eq!(prompts.ask(prompt(Some(7), "b")), None);
        assert!(turn.should_stop());
        assert_eq!(prompts.answer(CELL).unwrap(), None);
        assert!(!prompts.take().unwrap().should_stop());
    }

    #[test]
    fn an_illegal_move_is_an_error_only_where_the_server_would_stay_silent() {
        let off_board = Cell::new(5, 5);
        assert!(matches!(thinking(None).0.answer(off_board), Err(Error::Illegal(_))));
        assert!(thinking(Some(7)).0.answer(off_board).unwrap().is_some());
    }
}
