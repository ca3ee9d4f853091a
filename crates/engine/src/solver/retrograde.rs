//! `odds-evens`, whose play can cycle, solved backwards from the finished games.

use std::{collections::VecDeque, sync::LazyLock};

use uttt_core::{Cell, Game, OddsEvens, Player, Position, Variant};

use crate::{
    Value,
    state::odds_evens::{INDICES, index},
};

const ENDLESS: u8 = u8::MAX;

/// By a position's index, the plies to the end: odd if the side to move wins, even if it loses.
static PLIES: LazyLock<Vec<u8>> = LazyLock::new(|| Graph::explore().distances());

/// Every position, by its index, with the moves that lead to it.
struct Graph {
    finished: VecDeque<u32>,
    move_counts: Vec<u8>,
    /// A position's latest edge, which starts a chain through `edges`. Edge 0 ends every chain.
    last_edges: Vec<u32>,
    /// The position that a move is made in, and the edge before it.
    edges: Vec<(u32, u32)>,
}

impl Graph {
    fn explore() -> Self {
        let move_counts = vec![0; INDICES];
        let last_edges = vec![0; INDICES];
        let mut graph = Self {
            finished: VecDeque::new(),
            move_counts,
            last_edges,
            edges: Vec::with_capacity(3 * INDICES),
        };
        graph.edges.push((0, 0));
        let mut unexplored =
            Vec::from_iter(Position::new(Variant::OddsEvens, Player::X).as_odds_evens().copied());
        while let Some(game) = unexplored.pop() {
            let from = index(&game);
            if game.outcome().is_some() {
                graph.finished.push_back(from as u32);
            }
            for next in game.moves().map(|cell| game.after(cell)) {
                let before = std::mem::replace(&mut graph.last_edges[index(&next)], graph.edges.len() as u32);
                graph.edges.push((from as u32, before));
                graph.move_counts[from] += 1;
                if before == 0 {
                    unexplored.push(next);
                }
            }
        }
        graph
    }

    /// Positions leave the queue nearest the end first, so a win gets its shortest distance and a loss its longest.
    fn distances(self) -> Vec<u8> {
        let Self { finished: mut queue, move_counts: mut unrefuted, last_edges, edges } = self;
        let mut plies = vec![ENDLESS; INDICES];
        queue.iter().for_each(|&finished| plies[finished as usize] = 0);
        while let Some(known) = queue.pop_front() {
            let distance = plies[known as usize];
            let mut edge = last_edges[known as usize];
            while edge != 0 {
                let (from, previous) = edges[edge as usize];
                edge = previous;
                unrefuted[from as usize] -= 1;
                if plies[from as usize] == ENDLESS
                    && (distance.is_multiple_of(2) || unrefuted[from as usize] == 0)
                {
                    plies[from as usize] = distance + 1;
                    queue.push_back(from);
                }
            }
        }
        plies
    }
}

/// The value of playing `cell` in `game`.
pub(super) fn value_of_move(game: &OddsEvens, cell: Cell) -> Value {
    match PLIES[index(&game.after(cell))] {
        ENDLESS => Value::Draw,
        after if after % 2 == 0 => Value::Win { plies: Some(u32::from(after) + 1) },
        after => Value::Loss { plies: Some(u32::from(after) + 1) },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_evens_has_73_450_positions() {
        let reached_by_a_move = Graph::explore().last_edges.iter().filter(|&&edge| edge != 0).count();
        assert_eq!(1 + reached_by_a_move, 73_450);
    }
}
