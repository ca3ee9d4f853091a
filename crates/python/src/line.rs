//! A position and the moves that led to it.

use std::{iter, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use uttt_core::{Cell, Game, IllegalMove, Outcome, Position, Scoresheet};

/// Unlike a [`Scoresheet`], it is copied and takes a move back in constant time: copies share their past.
#[derive(Clone)]
pub struct Line {
    position: Position,
    plies: usize,
    last: Option<Arc<Step>>,
}

#[derive(Clone)]
struct Step {
    before: Line,
    cell: Cell,
}

impl Line {
    pub fn new(position: Position) -> Self {
        Self { position, plies: 0, last: None }
    }

    pub fn of(sheet: &Scoresheet) -> Self {
        let mut line = Self::new(*sheet.start());
        for &cell in sheet.moves() {
            line.push(cell).expect("a scoresheet has only legal moves");
        }
        line
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn plies(&self) -> usize {
        self.plies
    }

    pub fn last_move(&self) -> Option<Cell> {
        self.last.as_ref().map(|step| step.cell)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome_at(self.plies)
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = Cell> + use<> {
        self.position.moves().take(if self.outcome().is_some() { 0 } else { usize::MAX })
    }

    pub fn push(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        if self.outcome().is_some() {
            // Only a scoresheet refuses a move past the limit.
            return self.scoresheet().play(cell);
        }
        self.position.check(cell)?;
        let before = Self { last: self.last.take(), ..*self };
        self.last = Some(Arc::new(Step { before, cell }));
        self.position.play_unchecked(cell);
        self.plies += 1;
        Ok(())
    }

    pub fn pop(&mut self) -> Option<Cell> {
        let Step { before, cell } = Arc::unwrap_or_clone(self.last.take()?);
        *self = before;
        Some(cell)
    }

    pub fn scoresheet(&self) -> Scoresheet {
        let steps: Vec<_> = iter::successors(self.last.as_ref(), |step| step.before.last.as_ref()).collect();
        let mut sheet = Scoresheet::new(steps.last().map_or(self.position, |step| step.before.position));
        for step in steps.iter().rev() {
            sheet.play(step.cell).expect("it was checked when it was pushed");
        }
        sheet
    }
}

/// As its start and its moves.
impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sheet = self.scoresheet();
        (sheet.start(), sheet.moves()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (start, moves) = <(Position, Vec<Cell>)>::deserialize(deserializer)?;
        let mut line = Self::new(start);
        moves.into_iter().try_for_each(|cell| line.push(cell)).map_err(de::Error::custom)?;
        Ok(line)
    }
}
