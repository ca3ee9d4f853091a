//! The API of `uttt-core` 0.1.0.

use crate::{Auto, Json};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Index, IndexMut};
use std::str::FromStr;
use uttt_core::{
    Board, Cell, Game, Grid, GridSize, IllegalMove, NextStarter, NotationError, OddsEvens, Outcome,
    ParseCellError, Player, Position, Reason, Record, RecordError, Schedule, Score, Scoresheet, Seats,
    Ultimate, Variant, VariantError,
};

fn cell_fields(Cell { x, y }: Cell) {
    let _: u8 = x;
    let _: u8 = y;
}
const fn cell_new(x: u8, y: u8) -> Cell { Cell::new(x, y) }
fn cell_parse_list(text: &str) -> Result<Vec<Cell>, ParseCellError> { Cell::parse_list(text) }
implements!(Cell: Clone + Copy + Debug + PartialEq + Eq + Hash + From<[u8; 2]> + Display + FromStr<Err = ParseCellError> + Auto + Json);
implements!([u8; 2]: From<Cell>);

fn outcome_variants(this: Outcome) {
    match this {
        Outcome::Win(value) => { let _: Player = value; }
        Outcome::Draw => {}
    }
}
const fn outcome_winner(this: Outcome) -> Option<Player> { Outcome::winner(this) }
implements!(Outcome: Clone + Copy + Debug + PartialEq + Eq + Hash + TryFrom<u8, Error = &'static str> + Auto + Json);
implements!(u8: From<Outcome>);

implements!(ParseCellError: Clone + Debug + PartialEq + Eq + std::error::Error + Display + Auto);

fn player_variants(this: Player) {
    match this {
        Player::X => {}
        Player::O => {}
    }
}
const _: [Player; 2] = Player::BOTH;
const fn player_opponent(this: Player) -> Player { Player::opponent(this) }
const fn player_index(this: Player) -> usize { Player::index(this) }
const fn player_number(this: Player) -> u8 { Player::number(this) }
implements!(Player: Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + TryFrom<u8, Error = &'static str> + Display + Auto + Json);
implements!(u8: From<Player>);
implements!(Seats<u32>: Index<Player, Output = u32> + IndexMut<Player>);

fn reason_variants(this: Reason) {
    match this {
        Reason::Line => {}
        Reason::Full => {}
        Reason::Count => {}
        Reason::MoveLimit => {}
        Reason::Timeout => {}
        Reason::IllegalMoves => {}
        Reason::Disconnect => {}
        Reason::Resign => {}
        Reason::Aborted => {}
        _ => {}
    }
}
const fn reason_as_str(this: Reason) -> &'static str { Reason::as_str(this) }
const fn reason_is_on_the_board(this: Reason) -> bool { Reason::is_on_the_board(this) }
implements!(Reason: Clone + Copy + Debug + PartialEq + Eq + Hash + Display + Auto + Json);

fn game_supertraits<T: Game>(this: T) -> impl Copy + Eq + Hash + Debug + Display + Send + Sync + 'static { this }
fn game_variant<T: Game>(this: &T) -> Variant { Game::variant(this) }
fn game_to_move<T: Game>(this: &T) -> Player { Game::to_move(this) }
fn game_outcome<T: Game>(this: &T) -> Option<Outcome> { Game::outcome(this) }
fn game_moves<T: Game>(this: &T) -> impl ExactSizeIterator<Item = Cell> + Clone + use<T> { Game::moves(this) }
fn game_mark<T: Game>(this: &T, cell: Cell) -> Option<Player> { Game::mark(this, cell) }
fn game_line<T: Game>(this: &T) -> Vec<Cell> { Game::line(this) }
fn game_check<T: Game>(this: &T, cell: Cell) -> Result<(), IllegalMove> { Game::check(this, cell) }
fn game_play_unchecked<T: Game>(this: &mut T, cell: Cell) { Game::play_unchecked(this, cell) }
fn game_play<T: Game>(this: &mut T, cell: Cell) -> Result<(), IllegalMove> { Game::play(this, cell) }
fn game_after<T: Game>(this: &T, cell: Cell) -> T { Game::after(this, cell) }

fn free_perft(position: &Position, depth: u32) -> u64 { uttt_core::perft(position, depth) }

fn grid_k(this: &Grid) -> u8 { Grid::k(this) }
fn grid_completes_line(this: &Grid, player: Player, cell: Cell) -> bool { Grid::completes_line(this, player, cell) }
implements!(Grid: Clone + Copy + Debug + PartialEq + Eq + Hash + Game + Display + Auto);

fn illegal_move_cell(this: &IllegalMove) -> Cell { IllegalMove::cell(this) }
fn illegal_move_legal_if_swapped(this: &IllegalMove) -> bool { IllegalMove::legal_if_swapped(this) }
implements!(IllegalMove: Clone + Copy + Debug + PartialEq + Eq + Display + std::error::Error + Auto);

implements!(NotationError: Clone + Debug + PartialEq + Eq + std::error::Error + Display + Auto);

fn odds_evens_next_number(this: &OddsEvens) -> u32 { OddsEvens::next_number(this) }
fn odds_evens_numbers(this: &OddsEvens) -> impl Iterator<Item = (u32, Cell)> + use<> { OddsEvens::numbers(this) }
fn odds_evens_number(this: &OddsEvens, cell: Cell) -> Option<u32> { OddsEvens::number(this, cell) }
fn odds_evens_vanishing(this: &OddsEvens) -> Option<Cell> { OddsEvens::vanishing(this) }
implements!(OddsEvens: Clone + Copy + Debug + PartialEq + Eq + Hash + Game + Display + Auto);

fn position_variants(this: Position) {
    match this {
        Position::Ultimate(value) => { let _: Ultimate = value; }
        Position::Grid(value) => { let _: Grid = value; }
        Position::OddsEvens(value) => { let _: OddsEvens = value; }
        _ => {}
    }
}
fn position_new(variant: Variant, starter: Player) -> Position { Position::new(variant, starter) }
fn position_parse(variant: Variant, notation: &str) -> Result<Position, NotationError> { Position::parse(variant, notation) }
fn position_start(variant: Variant, notation: Option<&str>, starter: Option<Player>) -> Result<Position, NotationError> { Position::start(variant, notation, starter) }
fn position_as_ultimate(this: &Position) -> Option<&Ultimate> { Position::as_ultimate(this) }
fn position_as_odds_evens(this: &Position) -> Option<&OddsEvens> { Position::as_odds_evens(this) }
implements!(Position: Clone + Copy + Debug + PartialEq + Eq + Hash + Game + Display + Auto);

fn record_fields(Record { format, id, variant, position, players, starter, moves, times_ms, winner, reason, started_at, room, rated, move_ms, opening_plies, fault, schedule, .. }: Record) {
    let _: u32 = format;
    let _: String = id;
    let _: Variant = variant;
    let _: Option<String> = position;
    let _: Seats<String> = players;
    let _: Player = starter;
    let _: Vec<Cell> = moves;
    let _: Vec<u32> = times_ms;
    let _: Option<Outcome> = winner;
    let _: Reason = reason;
    let _: String = started_at;
    let _: String = room;
    let _: bool = rated;
    let _: u32 = move_ms;
    let _: Option<u32> = opening_plies;
    let _: Option<String> = fault;
    let _: Option<Schedule> = schedule;
}
const _: u32 = Record::FORMAT;
fn record_new(id: String, players: Seats<String>, sheet: &Scoresheet) -> Record { Record::new(id, players, sheet) }
fn record_replay(this: &Record) -> Result<Scoresheet, RecordError> { Record::replay(this) }
implements!(Record: Clone + Debug + PartialEq + Eq + Auto + Json);

fn record_error_variants(this: RecordError) {
    match this {
        RecordError::Position(value) => { let _: NotationError = value; }
        RecordError::Move { number, error } => { let _: usize = number; let _: IllegalMove = error; }
        RecordError::Result(value) => { let _: Reason = value; }
        _ => {}
    }
}
implements!(RecordError: Clone + Debug + PartialEq + Eq + std::error::Error + Display + Auto);

fn schedule_fields(Schedule { run, pair, leg, .. }: Schedule) {
    let _: String = run;
    let _: u64 = pair;
    let _: u8 = leg;
}
fn schedule_new(run: String, pair: u64, leg: u8) -> Schedule { Schedule::new(run, pair, leg) }
implements!(Schedule: Clone + Debug + PartialEq + Eq + Hash + Auto + Json);

fn scoresheet_new(start: Position) -> Scoresheet { Scoresheet::new(start) }
fn scoresheet_start(this: &Scoresheet) -> &Position { Scoresheet::start(this) }
fn scoresheet_position(this: &Scoresheet) -> &Position { Scoresheet::position(this) }
fn scoresheet_moves(this: &Scoresheet) -> &[Cell] { Scoresheet::moves(this) }
fn scoresheet_positions(this: &Scoresheet) -> impl Iterator<Item = Position> { Scoresheet::positions(this) }
fn scoresheet_play(this: &mut Scoresheet, cell: Cell) -> Result<(), IllegalMove> { Scoresheet::play(this, cell) }
fn scoresheet_undo(this: &mut Scoresheet) -> Option<Cell> { Scoresheet::undo(this) }
fn scoresheet_result(this: &Scoresheet) -> Option<(Outcome, Reason)> { Scoresheet::result(this) }
implements!(Scoresheet: Clone + Debug + PartialEq + Eq + Auto);

const fn seats_new<T>(x: T, o: T) -> Seats<T> { Seats::new(x, o) }
fn seats_from_fn<T>(value: impl FnMut(Player) -> T) -> Seats<T> { Seats::from_fn(value) }
fn seats_iter<T>(this: &Seats<T>) -> impl Iterator<Item = (Player, &T)> { Seats::iter(this) }
fn seats_swap<T>(this: &mut Seats<T>) { Seats::swap(this) }
implements!(Seats<u32>: Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Index<Player, Output = u32> + IndexMut<Player> + Auto + Json);

fn next_starter_variants(this: NextStarter) {
    match this {
        NextStarter::Alternate => {}
        NextStarter::Loser => {}
        NextStarter::Same => {}
        _ => {}
    }
}
fn next_starter_after(this: NextStarter, starter: Player, outcome: Outcome) -> Player { NextStarter::after(this, starter, outcome) }
implements!(NextStarter: Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Auto + Json);

fn score_fields(Score { wins, draws, .. }: Score) {
    let _: Seats<u32> = wins;
    let _: u32 = draws;
}
fn score_add(this: &mut Score, outcome: Outcome) { Score::add(this, outcome) }
fn score_games(this: &Score) -> u32 { Score::games(this) }
fn score_series_result(this: &Score, games: Option<u32>, first_to: Option<u32>) -> Option<Outcome> { Score::series_result(this, games, first_to) }
implements!(Score: Clone + Copy + Debug + Default + PartialEq + Eq + Auto);

const _: [Board; 9] = Board::ALL;
const fn board_containing(cell: Cell) -> Board { Board::containing(cell) }
const fn board_target_of(cell: Cell) -> Board { Board::target_of(cell) }
const fn board_index(this: Board) -> usize { Board::index(this) }
const fn board_row(this: Board) -> u8 { Board::row(this) }
const fn board_column(this: Board) -> u8 { Board::column(this) }
const fn board_cell(this: Board, index: u8) -> Cell { Board::cell(this, index) }
const fn board_centre(this: Board) -> Cell { Board::centre(this) }
implements!(Board: Clone + Copy + PartialEq + Eq + PartialOrd + Ord + Hash + Debug + Auto);

fn ultimate_forced_board(this: &Ultimate) -> Option<Board> { Ultimate::forced_board(this) }
fn ultimate_is_picking(this: &Ultimate) -> bool { Ultimate::is_picking(this) }
fn ultimate_board_outcome(this: &Ultimate, board: Board) -> Option<Outcome> { Ultimate::board_outcome(this, board) }
fn ultimate_marks(this: &Ultimate, player: Player, board: Board) -> u16 { Ultimate::marks(this, player, board) }
fn ultimate_won_boards(this: &Ultimate, player: Player) -> u16 { Ultimate::won_boards(this, player) }
fn ultimate_closed_boards(this: &Ultimate) -> u16 { Ultimate::closed_boards(this) }
fn ultimate_play_in_unchecked(this: &mut Ultimate, board: Board, target: Board) { Ultimate::play_in_unchecked(this, board, target) }
implements!(Ultimate: Display + Clone + Copy + Debug + PartialEq + Eq + Hash + Game + Auto);

fn grid_size_new(width: u8, height: u8, k: u8) -> Result<GridSize, VariantError> { GridSize::new(width, height, k) }
const fn grid_size_k(this: GridSize) -> u8 { GridSize::k(this) }
implements!(GridSize: Clone + Copy + Debug + PartialEq + Eq + Hash + Auto);

fn variant_variants(this: Variant) {
    match this {
        Variant::Ultimate => {}
        Variant::UltimateCount => {}
        Variant::UltimateSender => {}
        Variant::Classic => {}
        Variant::Grid(value) => { let _: GridSize = value; }
        Variant::OddsEvens => {}
        _ => {}
    }
}
const fn variant_width(this: Variant) -> u8 { Variant::width(this) }
const fn variant_height(this: Variant) -> u8 { Variant::height(this) }
const fn variant_is_ultimate(this: Variant) -> bool { Variant::is_ultimate(this) }
const fn variant_move_limit(this: Variant) -> Option<usize> { Variant::move_limit(this) }
implements!(Variant: Clone + Copy + Debug + Default + PartialEq + Eq + Hash + FromStr<Err = VariantError> + Display + TryFrom<String, Error = VariantError> + Auto + Json);
implements!(String: From<Variant>);

implements!(VariantError: Clone + Debug + PartialEq + Eq + std::error::Error + Display + Auto);
