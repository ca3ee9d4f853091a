//! The ultimate rules written the slow, obvious way, to check the bitboards against.

use proptest::prelude::*;
use uttt_core::{Cell, Game, Outcome, Player, Position, Variant};

use crate::{VARIANTS, game_from, seeded, variant};

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn line_owner(squares: [Option<Player>; 9]) -> Option<Player> {
    Player::BOTH
        .into_iter()
        .find(|&player| LINES.iter().any(|line| line.iter().all(|&i| squares[i] == Some(player))))
}

#[derive(Clone, Copy)]
struct Model {
    variant: Variant,
    boards: [[Option<Player>; 9]; 9],
    target: Option<usize>,
    side: Player,
    picking: bool,
}

fn board_and_square(cell: Cell) -> (usize, usize) {
    (usize::from(cell.y / 3 * 3 + cell.x / 3), usize::from(cell.y % 3 * 3 + cell.x % 3))
}

impl Model {
    fn is_open(&self, board: usize) -> bool {
        line_owner(self.boards[board]).is_none() && self.boards[board].contains(&None)
    }

    fn outcome(&self) -> Option<Outcome> {
        let owners = self.boards.map(line_owner);
        if let Some(winner) = line_owner(owners) {
            return Some(Outcome::Win(winner));
        }
        let count = |player| owners.iter().filter(|owner| **owner == Some(player)).count();
        let ahead = Player::BOTH.into_iter().find(|&player| count(player) > count(player.opponent()));
        let winner = ahead.filter(|_| self.variant == Variant::UltimateCount);
        (0..9).all(|board| !self.is_open(board)).then_some(winner.map_or(Outcome::Draw, Outcome::Win))
    }

    fn after(mut self, cell: Cell) -> Option<Self> {
        let (board, square) = board_and_square(cell);
        if self.outcome().is_some()
            || !self.is_open(board)
            || self.target.is_some_and(|target| target != board)
        {
            return None;
        }
        if self.picking {
            return (square == 4).then_some(Self {
                target: Some(board),
                side: self.side.opponent(),
                picking: false,
                ..self
            });
        }
        if self.boards[board][square].replace(self.side).is_some() {
            return None;
        }
        self.target = self.is_open(square).then_some(square);
        self.picking =
            self.variant == Variant::UltimateSender && self.target.is_none() && self.outcome().is_none();
        self.side = if self.picking { self.side } else { self.side.opponent() };
        Some(self)
    }
}

fn cells(width: u8, height: u8) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}

fn assert_same(position: &Position, model: &Model) {
    assert_eq!((position.to_move(), position.outcome()), (model.side, model.outcome()), "{position}");
    let legal: Vec<_> = cells(9, 9).filter(|&cell| model.after(cell).is_some()).collect();
    assert_eq!(position.moves().collect::<Vec<_>>(), legal, "{position}");
    assert_eq!(position.as_ultimate().unwrap().moves().collect::<Vec<_>>(), legal, "{position}");
    for cell in cells(9, 9) {
        let (board, square) = board_and_square(cell);
        assert_eq!(position.mark(cell), model.boards[board][square], "{cell} in {position}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn bitboards_agree_with_the_model_on_all_81_moves(
        name in prop::sample::select(&VARIANTS[..3]),
        starter in prop::sample::select(&Player::BOTH[..]),
        choices in prop::collection::vec(any::<usize>(), 120),
    ) {
        let sheet = game_from(variant(name), starter, &choices);
        let mut model = Model { variant: variant(name), boards: [[None; 9]; 9], target: None, side: starter, picking: false };
        for (ply, position) in sheet.positions().enumerate() {
            for cell in cells(9, 9) {
                let mut next = position;
                let expected = model.after(cell);
                prop_assert_eq!(next.play(cell).is_ok(), expected.is_some(), "{} in {}", cell, position);
                expected.map_or_else(|| assert_eq!(next, position), |model| assert_same(&next, &model));
            }
            model = sheet.moves().get(ply).map_or(model, |&cell| model.after(cell).unwrap());
        }
        prop_assert!(model.outcome().is_some());
    }

    #[test]
    fn every_variant_accepts_exactly_the_moves_it_lists(
        name in prop::sample::select(&VARIANTS[..]),
        choices in prop::collection::vec(any::<usize>(), 150),
    ) {
        for position in game_from(variant(name), Player::X, &choices).positions() {
            let accepted: Vec<_> = cells(21, 21).filter(|&cell| position.check(cell).is_ok()).collect();
            prop_assert_eq!(accepted.is_empty(), position.outcome().is_some());
            prop_assert_eq!(position.moves().len(), accepted.len());
            prop_assert_eq!(position.moves().collect::<Vec<_>>(), accepted);
            prop_assert!(position.check(Cell::new(255, 255)).is_err());
        }
    }
}

#[test]
fn a_refused_move_says_why() {
    let cases = [
        (
            "ultimate",
            "3,5",
            "7,1",
            "(7, 1) is outside the active board (x 0-2, y 6-8). Did you swap x and y?",
        ),
        ("ultimate", "4,4", "4,4", "(4, 4) is already taken."),
        ("ultimate", "", "9,0", "(9, 0) is off the board (x 0-8, y 0-8)."),
        ("ultimate", "3,3 1,1 4,3 4,1 5,3 7,1", "4,4", "(4, 4) is in a board that is already won or full."),
        (
            "ultimate-sender",
            "3,3 1,1 4,3 4,1 5,3 7,1",
            "0,0",
            "(0, 0) does not pick a board: send the opponent to an open board by its centre cell.",
        ),
        ("grid:7x6:4", "", "0,6", "(0, 6) is off the board (x 0-6, y 0-5). Did you swap x and y?"),
        ("classic", "0,0 0,1 1,0 1,1 2,0", "2,2", "(2, 2) cannot be played: the game is over."),
        (
            "odds-evens",
            "0,0 1,0 2,0 1,1 0,1 2,1",
            "0,0",
            "(0, 0) is still taken: its number vanishes only after this move.",
        ),
    ];
    for (name, moves, tried, expected) in cases {
        let mut position = Position::new(variant(name), Player::X);
        Cell::parse_list(moves).unwrap().into_iter().for_each(|cell| position.play(cell).unwrap());
        assert_eq!(position.play(tried.parse().unwrap()).unwrap_err().to_string(), expected);
    }
}

#[test]
fn the_winning_line_runs_from_end_to_end() {
    let line = |name, notation| Position::parse(variant(name), notation).unwrap().line();
    let expected = |cells| Cell::parse_list(cells).unwrap();
    assert_eq!(line("classic", "O.X/OX./X.."), expected("2,0 1,1 0,2"));
    assert_eq!(line("grid:5x3:3", "XXXXX/OO.OO/....."), expected("0,0 1,0 2,0 3,0 4,0"));
    assert_eq!(line("odds-evens", "1.2/3.4/5.."), expected("0,0 0,1 0,2"));
    let top_row = "XXXXXXXXX/........./........./OO.OO.OO./........./........./OO......./........./.........";
    assert_eq!(line("ultimate", top_row), expected("1,1 4,1 7,1"));
    assert_eq!(line("classic", "X../.../..."), []);
}
