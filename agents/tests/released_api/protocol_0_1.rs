//! The API of `protocol` 0.1.0.

use crate::{Auto, Json};
use protocol::{
    Action, Awaiting, BadAction, Client, ErrorCode, GameOver, Hello, LastResult, Name, NameError, Phase,
    PlayerInfo, PlayerKind, Refusal, RefusedMove, RoomName, RoomOptions, RoomSettings, SeatChoice,
    SeriesOver, ServerMessage, Setup, Snapshot, State, Status, Symbol, Update, View,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;
use uttt_core::{
    Cell, NextStarter, NotationError, Outcome, Player, Position, Reason, Record, Score, Seats, Variant,
};

fn action_variants(this: Action) {
    match this {
        Action::Move { x, y, turn, .. } => { let _: u8 = x; let _: u8 = y; let _: Option<u64> = turn; }
        Action::Resign => {}
        Action::Rematch => {}
        Action::SeatBot { player, seat, .. } => { let _: String = player; let _: Option<Player> = seat; }
        Action::UnseatBot { seat, .. } => { let _: Option<Player> = seat; }
        _ => {}
    }
}
fn action_play(cell: Cell, turn: Option<u64>) -> Action { Action::play(cell, turn) }
fn action_parse(message: &[u8]) -> Result<Action, BadAction> { Action::parse(message) }
implements!(Action: Clone + Debug + PartialEq + Eq + Serialize + JsonSchema + Auto);

fn bad_action_fields(BadAction { refusal, turn, .. }: BadAction) {
    let _: Refusal = refusal;
    let _: Option<u64> = turn;
}
implements!(BadAction: Clone + Debug + PartialEq + Eq + std::error::Error + Display + Auto);

fn error_code_variants(this: ErrorCode) {
    match this {
        ErrorCode::IllegalMove => {}
        ErrorCode::NotYourTurn => {}
        ErrorCode::LateMove => {}
        ErrorCode::BadJson => {}
        ErrorCode::UnknownAction => {}
        ErrorCode::BadHello => {}
        ErrorCode::BadResume => {}
        ErrorCode::RoomFull => {}
        ErrorCode::RoomMismatch => {}
        ErrorCode::Unauthorized => {}
        ErrorCode::ServerFull => {}
        ErrorCode::BadPlayer => {}
        ErrorCode::Busy => {}
        ErrorCode::Unknown => {}
        _ => {}
    }
}
implements!(ErrorCode: Clone + Copy + Debug + PartialEq + Eq + Hash + JsonSchema + Display + Auto + Json);

fn refusal_fields(Refusal { code, message, .. }: Refusal) {
    let _: ErrorCode = code;
    let _: String = message;
}
fn refusal_new(code: ErrorCode, message: impl Into<String>) -> Refusal { Refusal::new(code, message) }
implements!(Refusal: Clone + Debug + PartialEq + Eq + JsonSchema + std::error::Error + Display + Auto + Json);

fn client_variants(this: Client) {
    match this {
        Client::Agent => {}
        Client::Frontend => {}
        Client::Human => {}
        _ => {}
    }
}
implements!(Client: Clone + Copy + Debug + Default + PartialEq + Eq + JsonSchema + Auto + Json);

fn hello_fields(Hello { client, name, room, seat, symbol, opponent_name, opponent_symbol, max_games, protocol, resume, hold_ms, ticket, token, settings, .. }: Hello) {
    let _: Client = client;
    let _: Option<Name> = name;
    let _: Option<RoomName> = room;
    let _: Option<SeatChoice> = seat;
    let _: Option<Symbol> = symbol;
    let _: Option<Name> = opponent_name;
    let _: Option<Symbol> = opponent_symbol;
    let _: Option<u32> = max_games;
    let _: Option<u32> = protocol;
    let _: Option<String> = resume;
    let _: Option<u32> = hold_ms;
    let _: Option<String> = ticket;
    let _: Option<String> = token;
    let _: RoomOptions = settings;
}
fn hello_new(client: Client) -> Hello { Hello::new(client) }
fn hello_parse(message: &[u8], query: &str) -> Result<Hello, Refusal> { Hello::parse(message, query) }
implements!(Hello: Clone + Debug + Default + PartialEq + Eq + Serialize + JsonSchema + Auto);

fn room_options_fields(RoomOptions { variant, position, move_ms, pause_ms, games, first_to, starter, next_starter, opponent, record, .. }: RoomOptions) {
    let _: Option<Variant> = variant;
    let _: Option<String> = position;
    let _: Option<u32> = move_ms;
    let _: Option<u32> = pause_ms;
    let _: Option<u32> = games;
    let _: Option<u32> = first_to;
    let _: Option<Player> = starter;
    let _: Option<NextStarter> = next_starter;
    let _: Option<String> = opponent;
    let _: Option<bool> = record;
}
implements!(RoomOptions: Clone + Debug + Default + PartialEq + Eq + Serialize + JsonSchema + Auto);

fn seat_choice_variants(this: SeatChoice) {
    match this {
        SeatChoice::One(value) => { let _: Player = value; }
        SeatChoice::Both => {}
    }
}
implements!(SeatChoice: Clone + Copy + Debug + PartialEq + Eq + Serialize + Auto);

fn name_as_str(this: &Name) -> &str { Name::as_str(this) }
implements!(Name: Clone + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + JsonSchema + FromStr<Err = NameError> + TryFrom<String, Error = NameError> + Display + Auto + Json);

implements!(NameError: Clone + Copy + Debug + PartialEq + Eq + std::error::Error + Display + Auto);

fn room_name_as_str(this: &RoomName) -> &str { RoomName::as_str(this) }
fn room_name_main() -> RoomName { RoomName::main() }
fn room_name_is_main(this: &RoomName) -> bool { RoomName::is_main(this) }
implements!(RoomName: Clone + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + JsonSchema + FromStr<Err = NameError> + TryFrom<String, Error = NameError> + Display + Auto + Json);

fn symbol_as_str(this: &Symbol) -> &str { Symbol::as_str(this) }
implements!(Symbol: Clone + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + JsonSchema + FromStr<Err = NameError> + TryFrom<String, Error = NameError> + Display + Auto + Json);

fn free_schema() -> String { protocol::schema() }

fn game_over_fields(GameOver { message, winner, reason, game_id, board, macro_board, numbers, last_move, line, match_scores, stored, .. }: GameOver) {
    let _: String = message;
    let _: Option<Outcome> = winner;
    let _: Option<Reason> = reason;
    let _: Option<String> = game_id;
    let _: Vec<Vec<u8>> = board;
    let _: Option<[[u8; 3]; 3]> = macro_board;
    let _: Option<[[u32; 3]; 3]> = numbers;
    let _: Option<Cell> = last_move;
    let _: Option<Vec<Cell>> = line;
    let _: Option<Seats<u32>> = match_scores;
    let _: bool = stored;
}
fn game_over_new(position: &Position, winner: Option<Outcome>, reason: Reason) -> GameOver { GameOver::new(position, winner, reason) }
fn game_over_outcome(this: &GameOver) -> Option<Outcome> { GameOver::outcome(this) }
implements!(GameOver: Clone + Debug + Default + PartialEq + Eq + JsonSchema + Auto + Json);

fn series_over_fields(SeriesOver { winner, match_scores, draws, .. }: SeriesOver) {
    let _: Outcome = winner;
    let _: Seats<u32> = match_scores;
    let _: u32 = draws;
}
fn series_over_new(winner: Outcome, score: &Score) -> SeriesOver { SeriesOver::new(winner, score) }
implements!(SeriesOver: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn server_message_variants(this: ServerMessage) {
    match this {
        ServerMessage::Setup(value) => { let _: Setup = value; }
        ServerMessage::State(value) => { let _: State = value; }
        ServerMessage::GameOver(value) => { let _: GameOver = value; }
        ServerMessage::SeriesOver(value) => { let _: SeriesOver = value; }
        ServerMessage::Update(value) => { let _: Box<Update> = value; }
        ServerMessage::Error(value) => { let _: Refusal = value; }
        ServerMessage::Unknown => {}
        _ => {}
    }
}
fn server_message_parse(message: &[u8]) -> serde_json::Result<ServerMessage> { ServerMessage::parse(message) }
implements!(ServerMessage: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn setup_fields(Setup { player_id, room, name, variant, resume, .. }: Setup) {
    let _: Player = player_id;
    let _: Option<RoomName> = room;
    let _: Option<Name> = name;
    let _: Variant = variant;
    let _: Option<String> = resume;
}
fn setup_new(player_id: Player, room: RoomName, name: Name, variant: Variant, resume: String) -> Setup { Setup::new(player_id, room, name, variant, resume) }
implements!(Setup: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn state_fields(State { view, turn, game_id, time_left_ms, .. }: State) {
    let _: View = view;
    let _: Option<u64> = turn;
    let _: Option<String> = game_id;
    let _: Option<u32> = time_left_ms;
}
fn state_new(view: View, turn: u64, game_id: String, time_left_ms: Option<u32>) -> State { State::new(view, turn, game_id, time_left_ms) }
implements!(State: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn awaiting_fields(Awaiting { player, waited_ms, time_left_ms, late, .. }: Awaiting) {
    let _: Player = player;
    let _: u32 = waited_ms;
    let _: Option<u32> = time_left_ms;
    let _: bool = late;
}
fn awaiting_new(player: Player, waited_ms: u32, time_left_ms: Option<u32>) -> Awaiting { Awaiting::new(player, waited_ms, time_left_ms) }
implements!(Awaiting: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn last_result_fields(LastResult { game_id, winner, reason, players, stored, .. }: LastResult) {
    let _: String = game_id;
    let _: Option<Outcome> = winner;
    let _: Reason = reason;
    let _: Seats<String> = players;
    let _: bool = stored;
}
implements!(LastResult: Clone + Debug + PartialEq + Eq + JsonSchema + From<&'static Record> + Auto + Json);

fn player_info_fields(PlayerInfo { name, symbol, kind, connected, rematch, .. }: PlayerInfo) {
    let _: Name = name;
    let _: Symbol = symbol;
    let _: PlayerKind = kind;
    let _: bool = connected;
    let _: bool = rematch;
}
fn player_info_new(name: Name, symbol: Symbol, kind: PlayerKind) -> PlayerInfo { PlayerInfo::new(name, symbol, kind) }
implements!(PlayerInfo: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn player_kind_variants(this: PlayerKind) {
    match this {
        PlayerKind::Agent => {}
        PlayerKind::Human => {}
        PlayerKind::Builtin => {}
        _ => {}
    }
}
implements!(PlayerKind: Clone + Copy + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn refused_move_fields(RefusedMove { player, code, message, cell, game_id, ply, count, .. }: RefusedMove) {
    let _: Player = player;
    let _: ErrorCode = code;
    let _: String = message;
    let _: Option<Cell> = cell;
    let _: Option<String> = game_id;
    let _: usize = ply;
    let _: u64 = count;
}
fn refused_move_new(player: Player, refusal: Refusal) -> RefusedMove { RefusedMove::new(player, refusal) }
implements!(RefusedMove: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn room_settings_fields(RoomSettings { position, move_ms, pause_ms, games, first_to, next_starter, opponent, record, .. }: RoomSettings) {
    let _: Option<String> = position;
    let _: u32 = move_ms;
    let _: u32 = pause_ms;
    let _: Option<u32> = games;
    let _: Option<u32> = first_to;
    let _: NextStarter = next_starter;
    let _: Option<String> = opponent;
    let _: bool = record;
}
implements!(RoomSettings: Clone + Debug + Default + PartialEq + Eq + JsonSchema + Auto + Json);

fn status_variants(this: Status) {
    match this {
        Status::Waiting => {}
        Status::Playing => {}
        Status::Paused => {}
        Status::SeriesOver => {}
        _ => {}
    }
}
implements!(Status: Clone + Copy + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn update_fields(Update { snapshot, match_scores, p1_connected, p2_connected, room, status, settings, players, draws, game_id, moves, awaiting, refused, last_result, series_winner, .. }: Update) {
    let _: Snapshot = snapshot;
    let _: Seats<u32> = match_scores;
    let _: bool = p1_connected;
    let _: bool = p2_connected;
    let _: RoomName = room;
    let _: Status = status;
    let _: RoomSettings = settings;
    let _: Seats<Option<PlayerInfo>> = players;
    let _: u32 = draws;
    let _: Option<String> = game_id;
    let _: Vec<Cell> = moves;
    let _: Option<Awaiting> = awaiting;
    let _: Option<RefusedMove> = refused;
    let _: Option<LastResult> = last_result;
    let _: Option<Outcome> = series_winner;
}
fn update_new(room: RoomName, snapshot: Snapshot) -> Update { Update::new(room, snapshot) }
implements!(Update: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn phase_variants(this: Phase) {
    match this {
        Phase::Move => {}
        Phase::Send => {}
        _ => {}
    }
}
implements!(Phase: Clone + Copy + Debug + Default + PartialEq + Eq + JsonSchema + Auto + Json);

fn snapshot_fields(Snapshot { view, position, sends_to, vanishing, winner, line, .. }: Snapshot) {
    let _: View = view;
    let _: String = position;
    let _: Vec<Option<[u8; 2]>> = sends_to;
    let _: Option<Cell> = vanishing;
    let _: Option<Outcome> = winner;
    let _: Option<Vec<Cell>> = line;
}
fn snapshot_new(position: &Position, last_move: Option<Cell>) -> Snapshot { Snapshot::new(position, last_move) }
fn snapshot_freeze(this: &mut Snapshot) { Snapshot::freeze(this) }
implements!(Snapshot: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

fn view_fields(View { current_turn, board, macro_board, active_macro, valid_actions, variant, last_move, phase, numbers, .. }: View) {
    let _: Player = current_turn;
    let _: Vec<Vec<u8>> = board;
    let _: Option<[[u8; 3]; 3]> = macro_board;
    let _: Option<[u8; 2]> = active_macro;
    let _: Vec<Cell> = valid_actions;
    let _: Variant = variant;
    let _: Option<Cell> = last_move;
    let _: Phase = phase;
    let _: Option<[[u32; 3]; 3]> = numbers;
}
fn view_new(position: &Position, last_move: Option<Cell>) -> View { View::new(position, last_move) }
fn view_to_position(this: &View) -> Result<Position, NotationError> { View::to_position(this) }
implements!(View: Clone + Debug + PartialEq + Eq + JsonSchema + Auto + Json);

const _: usize = protocol::MAX_MESSAGE_BYTES;
