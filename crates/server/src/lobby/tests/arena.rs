use protocol::ErrorCode;
use serde_json::json;
use tokio::sync::oneshot::Receiver;
use uttt_core::{Cell, Player, Position, Reason, Scoresheet, Seats, TimeControl, Variant};

use super::World;
use crate::{
    config::Config,
    ids::ConnId,
    lobby::{FinishedGame, GameSpec, HostError, TicketId},
};

fn arena() -> (World, [TicketId; 2], [ConnId; 2]) {
    let mut world = World::with(Config { arena: true, ..Config::default() });
    let [(a, secret, _), (b, other_secret, _)] =
        ["ada", "bob"].map(|name| world.lobby.issue_ticket(name.parse().unwrap()));
    assert_eq!(world.try_join("agent", ""), Err(ErrorCode::Unauthorized));
    assert_eq!(world.try_join("agent", "ticket=guess"), Err(ErrorCode::Unauthorized));
    let conns = [
        world.agent(&format!("ticket={secret}&name=eve&room=mine")),
        world.agent(&format!("ticket={other_secret}")),
    ];
    (world, [a, b], conns)
}

fn host(world: &mut World, x: TicketId, o: TicketId) -> Result<Receiver<Box<FinishedGame>>, HostError> {
    let mut sheet = Scoresheet::new(Position::new(Variant::Ultimate, Player::X));
    sheet.play(Cell::new(4, 4)).unwrap();
    let time_control = TimeControl::per_move(100).with_first_move(1000).with_margin(50);
    let spec = GameSpec { id: "run-0-0".into(), room: "game".parse().unwrap(), sheet, time_control };
    world.run(|lobby| lobby.host(spec, Seats::new(x, o)))
}

#[test]
fn a_first_move_has_longer_and_every_move_a_margin() {
    let (mut world, [a, b], [ada, bob]) = arena();
    let mut game = host(&mut world, a, b).unwrap();
    assert_eq!(world.last(bob, "state")["time_left_ms"], 1000);
    for (conn, x, y, ms) in [(bob, 3, 3, 1049), (ada, 0, 0, 1049), (bob, 1, 0, 149)] {
        world.wait(ms);
        world.play(conn, x, y);
    }
    world.wait(150);
    let record = game.try_recv().unwrap().record;
    assert_eq!((record.reason, &*record.times_ms), (Reason::Timeout, &[0, 1049, 1049, 149][..]));
    assert_eq!((record.opening_plies, record.rated), (Some(1), true));
    assert_eq!(json!(record.players), json!({ "1": "ada", "2": "bob" }));
}

#[test]
fn a_late_holder_plays_again_once_it_has_answered() {
    let (mut world, [a, b], [ada, bob]) = arena();
    host(&mut world, a, b).unwrap();
    assert_eq!(host(&mut world, a, b).err(), Some(HostError::NotReady(Player::X)));
    world.wait(1050);
    assert_eq!(host(&mut world, b, a).err(), Some(HostError::NotReady(Player::X)));
    world.play(bob, 3, 3);
    world.forget_messages();
    host(&mut world, b, a).unwrap();
    assert_eq!(world.last(ada, "setup")["player_id"], 2);
    assert_eq!(world.last(ada, "state")["last_move"], json!([4, 4]));
}

#[test]
fn faults_are_kept_with_their_game_and_never_add_up_to_a_flood() {
    let (mut world, [a, b], [_, bob]) = arena();
    for _ in 0..40 {
        let mut game = host(&mut world, a, b).unwrap();
        for _ in 0..3 {
            world.play(bob, 0, 0);
        }
        let game = game.try_recv().unwrap();
        assert_eq!((game.record.reason, game.refusals.len()), (Reason::IllegalMoves, 3));
        assert_eq!(game.refusals[0].sent, r#"{"action":"move","x":0,"y":0}"#);
    }

    let mut game = host(&mut world, a, b).unwrap();
    world.drop_link(bob);
    let record = game.try_recv().unwrap().record;
    assert_eq!((record.reason, record.rated), (Reason::Disconnect, true));
    world.run(|lobby| lobby.revoke_ticket(a));
    assert!(world.lobby.rooms.is_empty() && world.lobby.services.clients.is_empty());
}

#[test]
fn a_holder_waits_in_no_room_and_viewers_find_its_game() {
    let (mut world, [a, b], [_, bob]) = arena();
    assert!(world.lobby.rooms.is_empty());
    let viewer = world.viewer("room=game");
    host(&mut world, a, b).unwrap();
    world.play(bob, 0, 0);
    let update = world.news_for(viewer);
    assert_eq!((&update["status"], &update["players"]["2"]["name"]), (&json!("playing"), &json!("bob")));
    assert_eq!((&update["settings"]["move_ms"], &update["refused"]["player"]), (&json!(100), &json!(2)));

    world.resign(bob);
    assert_eq!(world.last(bob, "game_over")["match_scores"], json!({ "1": 1, "2": 0 }));
    let update = world.news_for(viewer);
    assert_eq!((&update["status"], &update["last_result"]["reason"]), (&json!("waiting"), &json!("resign")));
}
