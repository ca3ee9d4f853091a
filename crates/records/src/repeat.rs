//! When one game repeats another, and so is no new evidence of strength.

use uttt_core::{GameResult, Record, Variant, Wdl, stable_hash};

/// How many plies after the opening make up a game's line.
///
/// Between bots that repeat themselves a game is decided long before either can tell, and both begin to vary only
/// once they can. So a line ends before any game does, but late enough that bots which vary freely seldom share one.
fn line_plies(variant: Variant) -> usize {
    match variant {
        Variant::Ultimate | Variant::UltimateCount | Variant::UltimateSender => 12,
        Variant::Grid(size) => usize::from(2 * size.k() - 4).clamp(3, 8),
        Variant::Classic | Variant::OddsEvens => 3,
    }
}

/// The same for two games exactly if one repeats the other: from the same start, the same player began against the
/// same opponent, and they followed the same line or a mirror image of it. How the games ended makes no difference.
///
/// Databases store it, so changing it takes a migration.
pub fn fingerprint(record: &Record) -> i64 {
    let variant = record.variant;
    let plies = (record.opening_plies.unwrap_or(0) as usize).saturating_add(line_plies(variant));
    let image = |number| -> Vec<u8> {
        let line = record.moves.iter().take(plies);
        line.flat_map(|cell| <[u8; 2]>::from(cell.mirrored(variant.width(), variant.height(), number)))
            .collect()
    };
    // A position that was set up is not its own mirror image.
    let images = if record.position.is_some() { 1 } else { 8 };
    let line = (0..images).map(image).min().unwrap_or_default();

    // From the empty board every early forfeit looks alike, and a bot that chose to leave a league's games would be
    // let off.
    let is_unique = record.opening_plies == Some(0)
        && record.league.is_some()
        && !record.reason.is_on_the_board()
        && record.moves.len() < plies;
    let [starter, other] = [record.starter, record.starter.opponent()];
    let version = |seat| record.versions.as_ref().map_or("", |versions| &versions[seat]);
    let texts = [
        if is_unique { &record.id } else { "" },
        &variant.to_string(),
        record.league.as_deref().unwrap_or_default(),
        record.position.as_deref().unwrap_or_default(),
        &record.players[starter],
        &record.players[other],
        version(starter),
        version(other),
    ];
    stable_hash(texts.map(str::as_bytes).into_iter().chain([&line[..]])).cast_signed()
}

/// The one game that stands for all the `repeats` of a line: a win, a draw or a loss, whichever is nearest to their
/// score. So it does not matter which of them came first.
///
/// ```
/// use records::as_one_game;
/// use uttt_core::{GameResult, Wdl};
///
/// assert_eq!(as_one_game(Wdl { wins: 9, draws: 0, losses: 1 }), Some(GameResult::Win));
/// assert_eq!(as_one_game(Wdl { wins: 2, draws: 0, losses: 1 }), Some(GameResult::Draw));
/// assert_eq!(as_one_game(Wdl::default()), None);
/// ```
pub fn as_one_game(repeats: Wdl) -> Option<GameResult> {
    match repeats.percent() {
        _ if repeats.games() == 0 => None,
        ..25.0 => Some(GameResult::Loss),
        25.0..=75.0 => Some(GameResult::Draw),
        _ => Some(GameResult::Win),
    }
}

/// Adds a game with this `result` to the `repeats` of its line, and corrects the `distinct` games that it is one of.
pub fn count_repeat(distinct: &mut Wdl, repeats: &mut Wdl, result: GameResult) {
    if let Some(before) = as_one_game(*repeats) {
        *distinct -= before;
    }
    *repeats += result;
    *distinct += as_one_game(*repeats).unwrap_or(result);
}

#[cfg(test)]
mod tests {
    use uttt_core::{Game, Outcome, Player, Position, Reason, Scoresheet, Seats, StableRng};

    use super::*;

    /// A random game, whose moves after `shared` plies follow from `seed`.
    fn game(variant: Variant, shared: usize, seed: u64) -> Record {
        let mut sheet = Scoresheet::new(Position::new(variant, Player::X));
        let mut rngs = [StableRng::new(7), StableRng::new(seed)];
        while sheet.result().is_none() {
            let mut moves = sheet.position().moves();
            let rng = &mut rngs[usize::from(sheet.moves().len() >= shared)];
            sheet.play(moves.nth(rng.below(moves.len())).unwrap()).unwrap();
        }
        Record::new(seed.to_string(), Seats::new("a".into(), "b".into()), &sheet)
    }

    fn lines(games: impl Iterator<Item = Record>) -> usize {
        games.map(|game| fingerprint(&game)).collect::<std::collections::HashSet<_>>().len()
    }

    #[test]
    fn one_line_is_one_game_however_it_ends() {
        let games = |shared| (0..100).map(move |seed| game(Variant::Ultimate, shared, seed));
        assert!(games(12).any(|game| game.winner != games(12).next().unwrap().winner));
        assert_eq!([0, 12, 40].map(|shared| lines(games(shared))), [100, 1, 1]);
        assert_eq!(lines(games(12).map(|game| Record { opening_plies: Some(12), ..game })), 100);
    }

    #[test]
    fn mirror_images_and_swapped_marks_are_the_same_game() {
        for variant in Variant::ALL.iter().copied().chain(["grid:7x6:4".parse().unwrap()]) {
            let first = game(variant, 0, 1);
            let mirrored = |image| {
                let moves =
                    first.moves.iter().map(|it| it.mirrored(variant.width(), variant.height(), image));
                Record { moves: moves.collect(), ..first.clone() }
            };
            assert!((0..8).all(|image| mirrored(image).replay().is_ok()), "{variant}");
            let other_starts = Record { starter: Player::O, ..first.clone() };
            let swapped = Record { players: Seats::new("b".into(), "a".into()), ..other_starts.clone() };
            assert_eq!(lines((0..8).map(mirrored).chain([swapped])), 1, "{variant}");
            assert_ne!(fingerprint(&other_starts), fingerprint(&first));
        }
    }

    #[test]
    fn in_a_league_only_early_forfeits_from_the_empty_board_all_count() {
        let forfeits = |plies| {
            (0..5).map(move |seed| {
                let mut game = game(Variant::Ultimate, 40, seed);
                game.moves.truncate(plies);
                let winner = Some(Outcome::Win(Player::O));
                let league = Some("class".into());
                Record { league, opening_plies: Some(0), reason: Reason::Disconnect, winner, ..game }
            })
        };
        assert_eq!([lines(forfeits(2)), lines(forfeits(30))], [5, 1]);
    }
}
