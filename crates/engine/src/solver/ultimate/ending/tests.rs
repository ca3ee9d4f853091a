use std::collections::HashSet;

use uttt_core::{Board, Game, Player, Ultimate, Variant};

use super::{super::depth_first::DepthFirst, *};
use crate::{
    Budget,
    state::ultimate::{UltimateState, moves::winning_move, random_positions},
};

/// The positions of random games that have few enough cells, and in which the mover has no win in one.
fn endings(variant: Variant, max_cells: u16) -> Vec<Ultimate> {
    let mut games = random_positions(variant, 40);
    games
        .retain(|game| UltimateState::new(*game).vacant_cells() <= max_cells && winning_move(game).is_none());
    games
}

fn cache() -> Cache {
    let mut cache = Cache::default();
    cache.reserve(u64::MAX, Cache::MAX_BYTES);
    cache
}

/// The move that is found, and the nodes that it takes.
fn solve(game: &Ultimate, attacker: Player, level: Level) -> (Option<Move>, u64) {
    let (boards, outline) = Boards::new(game, attacker);
    let (budget, cache) = (&Budget::default(), &mut cache());
    let mut ending = Ending { level, ..Ending::new(boards, NodeCounter::new(budget, u64::MAX), cache) };
    let found = if game.to_move() == attacker {
        ending.solve::<ATTACKER>(&outline)
    } else {
        ending.solve::<DEFENDER>(&outline)
    };
    (found.unwrap(), ending.counter.nodes)
}

/// Whether the attacker wins, by the search that makes every move.
fn attacker_wins(game: &Ultimate, attacker: Player) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner() == Some(attacker);
    }
    if winning_move(game).is_some() {
        return game.to_move() == attacker;
    }
    let (boards, outline) = Boards::new(game, attacker);
    let (budget, cache) = (&Budget::default(), &mut cache());
    let mut search = DepthFirst::new(boards, NodeCounter::new(budget, u64::MAX), cache);
    if game.to_move() == attacker {
        search.search::<ATTACKER>(&outline, outline.cells).unwrap().is_some()
    } else {
        search.search::<DEFENDER>(&outline, outline.cells).unwrap().is_none()
    }
}

#[test]
fn a_move_is_found_just_where_one_reaches_the_goal() {
    let mut kinds = HashSet::new();
    for variant in [Variant::Ultimate, Variant::UltimateCount] {
        for game in endings(variant, LANES as u16) {
            for attacker in Player::BOTH {
                let is_attacking = game.to_move() == attacker;
                let (found, _) = solve(&game, attacker, Level::new());
                let cell = found.map(|(board, cell)| Board::ALL[usize::from(board)].cell(cell));
                assert!(cell.is_none_or(|cell| game.moves().any(|legal| legal == cell)), "{game:?}");
                let judged = cell.map_or(game, |cell| game.after(cell));
                assert_eq!(attacker_wins(&judged, attacker) == is_attacking, found.is_some(), "{game:?}");
                kinds.insert((variant, is_attacking, found.is_some()));
            }
        }
    }
    assert_eq!(kinds.len(), 8);
}

#[test]
fn the_oldest_instructions_search_the_same_nodes_as_the_newest() {
    for game in
        [Variant::Ultimate, Variant::UltimateCount].into_iter().flat_map(|variant| endings(variant, 24))
    {
        for attacker in Player::BOTH {
            assert_eq!(
                solve(&game, attacker, Level::baseline()),
                solve(&game, attacker, Level::new()),
                "{game:?}"
            );
        }
    }
}
