use std::collections::HashMap;

use uttt_core::{Game, Outcome, Position, Record, Seats, StableRng};

use super::*;

const NAMES: [&str; 3] = ["ada", "bob", "eve"];

/// Games that keep to few moves, so that they often meet, each in some mirror image.
fn games(variant: Variant, count: usize) -> Vec<(Record, Scoresheet)> {
    let mut rng = StableRng::new(7);
    let game = |number: usize| {
        let mut sheet = Scoresheet::new(Position::new(variant, Player::BOTH[rng.below(2)]));
        for _ in 0..rng.below(40) {
            let mut moves = sheet.position().moves();
            let Some(cell) = moves.nth(rng.below(moves.len().min(3))) else { break };
            let _ = sheet.play(cell);
        }
        let sheet = sheet.mirrored(rng.below(8));
        let players = Seats::from_fn(|_| NAMES[rng.below(3)].to_owned());
        let winner =
            [None, Some(Outcome::Draw), Some(Outcome::Win(Player::X)), Some(Outcome::Win(Player::O))]
                [rng.below(4)];
        let league = (number.is_multiple_of(5)).then(|| "class".into());
        (Record { winner, league, ..Record::new(number.to_string(), players, &sheet) }, sheet)
    };
    (0..count).map(game).collect()
}

fn explorer<'a>(records: impl IntoIterator<Item = &'a Record>) -> Explorer {
    let mut explorer = Explorer::default();
    for (number, record) in (0..).zip(records) {
        if let Some(line) = GameLine::of(record, &GameLine::encode(record)) {
            explorer.add(number, record.variant, &line);
        }
    }
    explorer
}

/// The same moves from the empty board, with `starter` beginning.
fn begun_by(starter: Player, variant: Variant, moves: &[Cell]) -> Scoresheet {
    let mut sheet = Scoresheet::new(Position::new(variant, starter));
    moves.iter().for_each(|&cell| sheet.play(cell).unwrap());
    sheet
}

#[test]
fn it_agrees_with_playing_through_every_game_in_every_image() {
    for variant in ["ultimate", "ultimate-sender", "classic", "grid:5x4:4", "grid:19:5", "odds-evens"] {
        let variant: Variant = variant.parse().unwrap();
        let games = games(variant, 120);
        let explorer = explorer(games.iter().map(|(record, _)| record));
        let mut most = 0;
        for (number, (_, asked)) in games.iter().take(40).enumerate() {
            let plies = (number % 8 * (1 + number / 32 * 3)).min(asked.moves().len());
            let starter = asked.start().to_move();
            let sheet = begun_by(starter, variant, &asked.moves()[..plies]);
            let position = *sheet.position();
            let name = |period| (number % period == 1).then(|| NAMES[number % 3].to_owned());
            let question = Question { sheet, player: name(2), opponent: name(5) };
            let shows = |league: Option<&str>| league.is_none() || number % 3 > 0;

            let mut expected: HashMap<Cell, Wdl> = HashMap::new();
            let mut reached = Vec::new();
            for (index, (record, _)) in
                (0..).zip(&games).filter(|(_, (record, _))| shows(record.league.as_deref()))
            {
                let Some(line) = record.moves.get(..plies).filter(|_| !record.moves.is_empty()) else {
                    continue;
                };
                let seat = begun_by(record.starter, variant, line).position().to_move();
                let fits = |name: &Option<String>, seat| {
                    name.as_ref().is_none_or(|name| *name == record.players[seat])
                };
                let whole = begun_by(starter, variant, &record.moves);
                let images = (0..8).map(|image| whole.mirrored(image));
                let alike: Vec<_> =
                    images.filter(|image| image.positions().nth(plies) == Some(position)).collect();
                let is_wanted = !alike.is_empty()
                    && fits(&question.player, seat)
                    && fits(&question.opponent, seat.opponent());
                let Some(result) = record.result_for(seat).filter(|_| is_wanted) else { continue };
                reached.insert(0, index);
                let next = alike.iter().filter_map(|image| image.moves().get(plies));
                if let Some(&cell) = next.min_by_key(|cell| (cell.y, cell.x)) {
                    *expected.entry(cell).or_default() += result;
                }
            }
            let found = explorer.continuations(&question, shows);
            assert!(found.0.is_sorted_by(|a, b| a.1.games() >= b.1.games()));
            assert_eq!(found.0.iter().copied().collect::<HashMap<_, _>>(), expected, "{variant} {position}");
            assert_eq!(
                explorer.games(&question, shows, |_, _| true, usize::MAX),
                reached,
                "{variant} {position}"
            );
            most = most.max(if plies > 1 { found.games() } else { 0 });
        }
        assert!(most > 3, "{variant}");
    }
}

#[test]
fn a_position_is_found_by_its_notation_and_a_game_from_a_set_position_is_left_out() {
    let record = |sheet: &Scoresheet| Record {
        winner: Some(Outcome::Win(Player::O)),
        ..Record::new(String::new(), Seats::new("ada".into(), "bob".into()), sheet)
    };
    let played = |moves| record(&begun_by(Player::X, Variant::Classic, &Cell::parse_list(moves).unwrap()));
    let mut set = Scoresheet::new(Position::parse(Variant::Classic, "X../.O./..X").unwrap());
    let question = Question { sheet: set.clone(), player: None, opponent: None };
    set.play(Cell::new(1, 0)).unwrap();
    let explorer = explorer(&[played("0,0 1,1 2,2 2,1"), played("0,2 1,1 2,0 1,0"), record(&set)]);
    let wins = Wdl { wins: 2, ..Wdl::default() };
    assert_eq!(explorer.continuations(&question, |_| true).0, [(Cell::new(1, 0), wins)]);
    let start = Question { sheet: begun_by(Player::X, Variant::Classic, &[]), ..question };
    assert_eq!(explorer.continuations(&start, |_| true).0, [(Cell::new(0, 0), wins.reversed())]);
}
