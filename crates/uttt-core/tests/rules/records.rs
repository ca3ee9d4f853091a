use uttt_core::{
    Cell, NextStarter, Outcome, Player, Position, Reason, Record, RecordError, Score, Scoresheet, Seats,
    Variant,
};

use crate::{game_from, variant};

const FORMAT_1: &str = include_str!("../../../../testdata/record-format-1.jsonl");

fn first_with(from: &str, to: &str) -> serde_json::Result<Record> {
    serde_json::from_str(&FORMAT_1.lines().next().unwrap().replace(from, to))
}

#[test]
fn format_1_opens_replays_and_is_written_back_unchanged() {
    for line in FORMAT_1.lines() {
        let record: Record = serde_json::from_str(line).unwrap();
        assert_eq!(record.replay().unwrap().moves(), record.moves);
        assert_eq!(serde_json::to_string(&record).unwrap(), line);
    }
}

#[test]
fn unknown_fields_are_ignored_but_a_newer_format_is_refused() {
    assert_eq!(first_with("\"room\"", "\"weather\":[1],\"room\"").unwrap().room, "main");
    let error = first_with("\"format\":1", "\"format\":2").unwrap_err().to_string();
    assert!(error.contains("has format 2"), "{error}");
}

#[test]
fn a_record_that_could_not_have_been_played_does_not_replay() {
    let replay = |from, to| first_with(from, to).unwrap().replay().unwrap_err();
    assert!(matches!(replay("[3,3]", "[0,0]"), RecordError::Move { number: 2, .. }));
    assert!(matches!(replay("null", "\"X\""), RecordError::Position(_)));
    assert_eq!(replay("timeout", "line"), RecordError::Result(Reason::Line));
    assert_eq!(replay("\"winner\":2", "\"winner\":0"), RecordError::Result(Reason::Timeout));
}

#[test]
fn a_finished_game_records_its_reason() {
    let mut reasons = Vec::new();
    for step in 1..60 {
        let choices: Vec<_> = (0..81).map(|ply| ply * step + step / 3).collect();
        let sheet = game_from(variant("ultimate-count"), Player::O, &choices);
        let record = Record::new("id".into(), Seats::default(), &sheet);
        assert_eq!(record.replay(), Ok(sheet));
        reasons.push(record.reason);
    }
    assert!([Reason::Line, Reason::Count, Reason::Full].iter().all(|reason| reasons.contains(reason)));
}

#[test]
fn endless_odds_evens_is_drawn_after_200_moves() {
    let round = Cell::parse_list("0,0 1,0 2,0 2,1 2,2 1,2 1,1").unwrap();
    let mut sheet = Scoresheet::new(Position::new(Variant::OddsEvens, Player::X));
    let played = round.iter().cycle().take(300).take_while(|&&cell| sheet.play(cell).is_ok()).count();
    assert_eq!((played, sheet.result()), (200, Some((Outcome::Draw, Reason::MoveLimit))));
}

#[test]
fn a_series_ends_at_its_length_or_its_wins() {
    let mut score = Score::default();
    for outcome in [Outcome::Win(Player::X), Outcome::Draw, Outcome::Win(Player::O)] {
        score.add(outcome);
    }
    assert_eq!(score.series_result(None, None), None);
    assert_eq!(score.series_result(Some(4), Some(2)), None);
    assert_eq!(score.series_result(Some(3), Some(2)), Some(Outcome::Draw));
    score.add(Outcome::Win(Player::O));
    assert_eq!(score.series_result(None, Some(2)), Some(Outcome::Win(Player::O)));
}

#[test]
fn who_starts_next() {
    let x = Player::X;
    let o = Player::O;
    assert_eq!(NextStarter::Alternate.after(x, Outcome::Win(o)), o);
    assert_eq!(NextStarter::Same.after(x, Outcome::Win(x)), x);
    assert_eq!(NextStarter::Loser.after(x, Outcome::Win(o)), x);
    assert_eq!(NextStarter::Loser.after(x, Outcome::Draw), o);
}
