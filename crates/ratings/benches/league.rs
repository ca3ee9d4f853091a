//! How many games a league's pairing needs to find the true order, and whether its intervals hold.

#[path = "../tests/league/simulation.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod simulation;

use simulation::{League, mean};

fn main() {
    println!("Games per bot until the rank correlation passes 0.95, and the coverage of the 95% intervals");
    println!(
        "{:>5} {:>8} {:>8} {:>7} {:>9} {:>10}",
        "bots", "leagues", "matched", "random", "30 games", "200 games"
    );
    for (bots, leagues) in [(30, 400), (3000, 4)] {
        let [matched, random] = [League::play_matched_pair, League::play_random_pair]
            .map(|play_pair| mean(bots, leagues, |league| league.games_to_find_the_order(play_pair)));
        let [early, late] = [30.0, 200.0].map(|games| {
            100.0
                * mean(bots, leagues, |league| {
                    let ratings = league.play_until(games, games / 5.0, League::play_matched_pair);
                    league.coverage(&ratings)
                })
        });
        println!("{bots:>5} {leagues:>8} {matched:>8.1} {random:>7.1} {early:>8.1}% {late:>9.1}%");
    }
}
