use protocol::ErrorCode;
use serde_json::json;
use uttt_core::{Cell, Player, Position, Reason, Scoresheet, Seats, Variant};

use super::World;
use crate::{
    Config, GameSpec, HostError,
    context::{ConnId, TicketId},
};

fn arena() -> (World, [TicketId; 2], [ConnId; 2]) {
    let mut world = World::with(Config { arena: true, ..Config::default() });
    let [(a, secret), (b, _)] = ["ada", "bob"].map(|name| world.lobby.issue_ticket(name.parse().unwrap()));
    assert_eq!(world.try_join("agent", ""), Err(ErrorCode::Unauthorized));
    assert_eq!(world.try_join("agent", "ticket=guess"), Err(ErrorCode::Unauthorized));
    world.lobby.expect_plain(b);
    let conns = [world.agent(&format!("ticket={secret}&name=eve&room=mine")), world.agent("")];
    (world, [a, b], conns)
}

fn host(world: &mut World, x: TicketId, o: TicketId) -> Result<(), HostError> {
    let mut sheet = Scoresheet::new(Position::new(Variant::Ultimate, Player::X));
    sheet.play(Cell::new(4, 4)).unwrap();
    let (id, room) = ("run-0-0".into(), "game".parse().unwrap());
    let fixture = GameSpec {
        id,
        room,
        sheet,
        time_control: uttt_core::TimeControl::per_move(100).with_first_move(1000).with_margin(50),
    };
    world.run(|lobby| lobby.host(fixture, Seats::new(x, o))).map(drop)
}

#[test]
fn a_first_move_has_longer_and_every_move_a_margin() {
    let (mut world, [a, b], [ada, bob]) = arena();
    host(&mut world, a, b).unwrap();
    assert_eq!(world.last(bob, "state")["time_left_ms"], 1000);
    for (conn, x, y, ms) in [(bob, 3, 3, 1049), (ada, 0, 0, 1049), (bob, 1, 0, 149)] {
        world.wait(ms);
        world.play(conn, x, y);
    }
    world.wait(150);
    let record = &world.hosted[0].record;
    assert_eq!((record.reason, &*record.times_ms), (Reason::Timeout, &[0, 1049, 1049, 149][..]));
    assert_eq!((record.opening_plies, record.rated), (Some(1), true));
    assert_eq!(json!(record.players), json!({ "1": "ada", "2": "bob" }));
}

#[test]
fn a_late_holder_plays_again_once_it_has_answered() {
    let (mut world, [a, b], [ada, bob]) = arena();
    host(&mut world, a, b).unwrap();
    assert_eq!(host(&mut world, a, b), Err(HostError::NotReady(Player::X)));
    world.wait(1050);
    assert_eq!(host(&mut world, b, a), Err(HostError::NotReady(Player::X)));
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
        host(&mut world, a, b).unwrap();
        (0..3).for_each(|_| world.play(bob, 0, 0));
    }
    assert!(world.hosted.iter().all(|it| it.record.reason == Reason::IllegalMoves && it.refusals.len() == 3));
    assert_eq!(world.hosted[39].refusals[0].sent, r#"{"action":"move","x":0,"y":0}"#);

    host(&mut world, a, b).unwrap();
    world.drop_link(bob);
    assert_eq!((world.hosted[40].record.reason, world.hosted[40].record.rated), (Reason::Disconnect, true));
    world.run(|lobby| lobby.revoke(a));
    assert_eq!(world.lobby.rooms.len(), 1);
}
