//! The net's search, bounded by iterations so that no result depends on the machine's speed.

use std::collections::HashSet;

use engine::{
    Budget, Scope, Value,
    net::{Net, weights::Weights},
    puct::{Puct, SearchLimits},
};
use uttt_core::{Game, Player, Position};

use crate::{after, before_the_end, bot, model::ENDINGS, solved};

/// Less than a tree can be given, so it fills every few hundred iterations.
const MIN_MEMORY: usize = 0;
const AMPLE_MEMORY: usize = 8 << 20;

fn search(position: &Position, bytes: usize) -> Puct<'static> {
    Puct::new(Net::of(position.variant()).unwrap(), bytes)
}

#[test]
fn it_proves_nearly_every_move_of_an_ending_and_rightly_on_any_number_of_threads() {
    for threads in [1, 3] {
        let mut all = 0;
        let mut proven = 0;
        for truth in ENDINGS.iter().filter(|truth| Net::of(truth.position.variant()).is_some()) {
            let mut search = search(&truth.position, AMPLE_MEMORY);
            let game = truth.position.as_ultimate().unwrap();
            let limits = SearchLimits { scope: Scope::EveryMove, iterations: 30_000, threads };
            let view = search.search(game, limits, &Budget::default());
            let moves = view.moves();
            assert_eq!(moves.len(), truth.moves.len());
            for root_move in moves.iter().filter(|root_move| root_move.value.is_exact()) {
                assert_eq!(root_move.value.outcome(), truth.of_move(root_move.cell).outcome(), "{game}");
                proven += 1;
            }
            if moves.iter().all(|root_move| root_move.value.is_exact()) {
                assert_eq!(moves[0].value.outcome(), truth.value.outcome(), "{game}");
                assert_eq!(view.value(), truth.value.expected(), "{game}");
            }
            all += moves.len();
        }
        assert!(all > 200 && proven * 10 > all * 8, "{proven} of {all}");
    }
}

#[test]
fn what_it_proves_while_its_tree_is_pruned_is_true() {
    let mut proofs = 0;
    for (variant, seed) in (0..12).flat_map(|seed| [("ultimate", seed), ("ultimate-count", seed)]) {
        let position = before_the_end(variant, 12, seed);
        let limits =
            SearchLimits { scope: Scope::EveryMove, iterations: 20_000, threads: 1 + seed as usize % 2 };
        let moves = search(&position, MIN_MEMORY)
            .search(position.as_ultimate().unwrap(), limits, &Budget::default())
            .moves();
        for root_move in moves.iter().filter(|root_move| root_move.value.is_exact()) {
            let next = position.after(root_move.cell);
            assert_eq!(
                root_move.value.expected(),
                -solved(&next, Scope::Position).value.unwrap().expected(),
                "{next}"
            );
            proofs += 1;
        }
    }
    assert!(proofs > 30, "{proofs}");
}

#[test]
fn it_goes_on_thinking_in_bounded_memory() {
    let position = after("ultimate", "4,4");
    let mut search = search(&position, 1 << 18);
    Net::of(position.variant()).unwrap().sum_all_parts();
    let game = position.as_ultimate().unwrap();
    let memory = allocation_counter::measure(|| {
        assert_eq!(
            search.search(game, SearchLimits::iterations(100_000), &Budget::default()).iterations(),
            100_000
        );
    });
    assert!(memory.bytes_max < (1 << 18) + 16_384, "{memory:?}");
}

#[test]
fn it_keeps_what_it_knows_of_the_position_two_plies_on() {
    let position = after("ultimate-count", "4,4 3,3");
    let mut search = search(&position, AMPLE_MEMORY);
    let game = *position.as_ultimate().unwrap();
    let view = search.search(&game, SearchLimits::iterations(5000), &Budget::default());
    let line = view.line(view.moves()[0].cell);
    let view =
        search.search(&game.after(line[0]).after(line[1]), SearchLimits::iterations(0), &Budget::default());
    assert_eq!(view.line(line[2])[..3], line[2..5]);
}

#[test]
fn one_game_does_not_change_how_it_plays_the_next() {
    let [earlier, later] = ["4,4 3,3", "0,0 1,1"].map(|moves| after("ultimate-count", moves));
    let moves = |search: &mut Puct, position: &Position| {
        search
            .search(position.as_ultimate().unwrap(), SearchLimits::iterations(2000), &Budget::default())
            .moves()
    };
    let [mut used, mut fresh] = [(); 2].map(|()| search(&later, AMPLE_MEMORY));
    moves(&mut used, &earlier);
    assert_eq!(moves(&mut used, &later), moves(&mut fresh, &later));
}

#[test]
fn in_a_drawn_ending_best_leaves_the_opponent_a_way_to_lose() {
    let mut chances = 0;
    for truth in ENDINGS
        .iter()
        .filter(|truth| Net::of(truth.position.variant()).is_some() && truth.value == Value::Draw)
    {
        let is_trap = |cell| {
            let replies = solved(&truth.position.after(cell), Scope::EveryMove).moves;
            replies.iter().any(|(_, value)| matches!(value, Some(Value::Loss { .. })))
        };
        let mut draws =
            truth.moves.iter().filter(|(_, value)| *value == Value::Draw).map(|(cell, _)| is_trap(*cell));
        if draws.clone().any(|is_trap| is_trap) && !draws.all(|is_trap| is_trap) {
            let cell = bot("best:ms=600000", &truth.position, 0)
                .choose(&truth.position, &Budget::default())
                .unwrap();
            assert!(is_trap(cell), "{cell} in {}", truth.position);
            chances += 1;
        }
    }
    assert!(chances > 0);
}

#[test]
fn with_either_net_it_beats_rollouts_that_get_ten_times_the_iterations() {
    for variant in ["ultimate", "ultimate-count"] {
        let won = (0..20).filter(|&seed| {
            let mut position = Position::new(variant.parse().unwrap(), Player::BOTH[seed as usize % 2]);
            let mut search = search(&position, AMPLE_MEMORY);
            let mut rollouts = bot("mcts:iters=2000", &position, seed);
            while position.outcome().is_none() {
                let game = position.as_ultimate().unwrap();
                let budget = &Budget::default();
                let cell = match position.to_move() {
                    Player::X => search.search(game, SearchLimits::iterations(200), budget).moves()[0].cell,
                    Player::O => rollouts.choose(&position, budget).unwrap(),
                };
                position.play(cell).unwrap();
            }
            position.outcome().unwrap().winner() == Some(Player::X)
        });
        assert!(won.count() >= 14, "{variant}");
    }
}

#[test]
fn the_seed_varies_how_best_opens() {
    let position = after("ultimate-count", "4,4");
    let reply = |seed| bot("best:ms=0", &position, seed).choose(&position, &Budget::default()).unwrap();
    assert_eq!(reply(1), reply(1));
    assert!((0..40).map(reply).collect::<HashSet<_>>().len() >= 4);
}

/// A change to the search changes these figures. Another processor must not.
#[test]
fn a_stored_net_and_a_count_of_iterations_decide_a_game_on_any_machine() {
    let hashes = [&include_bytes!("format-2.net")[..], include_bytes!("format-3.net")].map(hash_of_a_game);
    assert_eq!(hashes, [10_452_802_969_141_031_546, 1_284_359_994_450_013_701]);
}

fn hash_of_a_game(file: &[u8]) -> u64 {
    let net = Net::new(Weights::from_bytes(file).unwrap());
    let mut search = Puct::new(&net, AMPLE_MEMORY);
    let mut game = *after("ultimate-count", "4,4 3,3").as_ultimate().unwrap();
    let mut story = String::new();
    while game.outcome().is_none() {
        let result = search.search(&game, SearchLimits::iterations(2000), &Budget::default());
        let cell = result.moves()[0].cell;
        story += &format!("{cell} {:x} ", result.value().to_bits());
        game.play(cell).unwrap();
    }
    uttt_core::stable_hash([story])
}
