//! Notes on moves.

use serde_json::json;

use crate::support::Server;

#[test]
fn a_note_of_any_kind_costs_no_move_and_reaches_the_record_but_not_the_opponent() {
    let server = Server::start("");
    let mut pair = server.pair("room=lab&variant=classic");
    let long = json!("é".repeat(1500)).to_string();
    let deep = "[".repeat(500) + &"]".repeat(500);
    let notes = [r#""<b>secret""#, &long, &deep, "1e999", r#""cut \ud83d""#];
    let mut heard = Vec::new();
    for (ply, note) in notes.iter().enumerate() {
        pair[ply % 2].send(format!(r#"{{"action":"move","x":{},"y":{},"note":{note}}}"#, ply / 2, ply % 2));
        heard.extend(pair.each_mut().map(|agent| agent.try_next().unwrap()));
    }
    assert!(!json!(heard).to_string().contains("secret"));

    let record = server.get(&format!("/api/games/{}", heard.last().unwrap()["game_id"].as_str().unwrap())).1;
    let notes = record["notes"].as_array().unwrap();
    assert_eq!(notes[..4], [json!("<b>secret"), json!("é".repeat(1000)), json!(null), json!(null)]);
    assert!(notes.len() == 5 && notes[4].as_str().unwrap().starts_with("cut \u{fffd}"), "{notes:?}");

    let plain = server.play_one("room=other")["game_id"].clone();
    assert!(server.get(&format!("/api/games/{}", plain.as_str().unwrap())).1.get("notes").is_none());
}
