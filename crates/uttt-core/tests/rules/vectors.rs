use std::collections::HashSet;

use serde::Deserialize;
use uttt_core::{Board, Cell, Game, Outcome, Player, Position, Scoresheet, Variant, perft};

#[derive(Deserialize)]
struct Vector {
    variant: Variant,
    moves: Vec<Cell>,
    #[serde(default)]
    legal_counts: Vec<usize>,
    winner: Option<Outcome>,
    macro_board: Option<[[u8; 3]; 3]>,
    #[serde(default)]
    nodes: Vec<u64>,
}

impl Vector {
    fn played(&self) -> Scoresheet {
        let mut sheet = Scoresheet::new(Position::new(self.variant, Player::X));
        self.moves.iter().for_each(|&cell| sheet.play(cell).unwrap());
        sheet
    }
}

fn read(text: &str) -> Vec<Vector> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn macro_board(position: &Position) -> Option<[[u8; 3]; 3]> {
    let game = position.as_ultimate()?;
    let code = |outcome: Outcome| outcome.winner().map_or(3, Player::number);
    Some(
        [0, 3, 6]
            .map(|row| [0, 1, 2].map(|column| game.board_outcome(Board::ALL[row + column]).map_or(0, code))),
    )
}

#[test]
fn whole_games() {
    let mut went_on_after_three_drawn_boards = 0;
    for (line, vector) in (1..).zip(read(include_str!("../../../../testdata/games.jsonl"))) {
        let sheet = vector.played();
        let running: Vec<_> = sheet.positions().take(vector.moves.len()).collect();
        let counts: Vec<_> = running.iter().map(|position| position.moves().len()).collect();
        assert_eq!(counts, vector.legal_counts, "line {line}");
        assert_eq!(sheet.result().map(|(outcome, _)| outcome), vector.winner, "line {line}");
        assert_eq!(macro_board(sheet.position()), vector.macro_board, "line {line}");

        let last = running.last().and_then(macro_board).unwrap_or_default();
        let drawn = |at: &dyn Fn(usize) -> u8| (0..3).all(|i| at(i) == 3);
        went_on_after_three_drawn_boards += usize::from(
            (0..3).any(|n| drawn(&|i| last[n][i]) || drawn(&|i| last[i][n]))
                || drawn(&|i| last[i][i])
                || drawn(&|i| last[i][2 - i]),
        );
    }
    assert!(went_on_after_three_drawn_boards > 0);
}

#[test]
fn perft_counts() {
    for vector in read(include_str!("../../../../testdata/perft.jsonl")) {
        let sheet = vector.played();
        for (depth, &nodes) in (1..).zip(&vector.nodes) {
            assert_eq!(perft(sheet.position(), depth), nodes, "{} at depth {depth}", sheet.position());
        }
    }
}

#[test]
fn classic_has_its_known_positions_and_games() {
    fn walk(position: Position, seen: &mut HashSet<Position>, games: &mut [u32; 3]) {
        seen.insert(position);
        if let Some(outcome) = position.outcome() {
            games[usize::from(u8::from(outcome))] += 1;
        }
        position.moves().for_each(|cell| walk(position.after(cell), seen, games));
    }
    let mut seen = HashSet::new();
    let mut games = [0; 3];
    walk(Position::new(Variant::Classic, Player::X), &mut seen, &mut games);
    assert_eq!((seen.len(), games), (5478, [46_080, 131_184, 77_904]));
}

#[test]
fn odds_evens_has_its_known_positions() {
    let mut seen = HashSet::new();
    let mut open = vec![Position::new(Variant::OddsEvens, Player::X)];
    while let Some(position) = open.pop() {
        let trail: Vec<_> = position.as_odds_evens().unwrap().numbers().map(|(_, cell)| cell).collect();
        if seen.insert(trail) {
            open.extend(position.moves().map(|cell| position.after(cell)));
        }
    }
    assert_eq!(seen.len(), 73_450);
}
