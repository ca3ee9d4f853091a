use engine::{Limits, Spec};
use uttt_core::Variant;

use crate::spec;

#[test]
fn a_spec_is_written_in_one_way_and_reads_back() {
    for (text, canonical) in [
        (" Random ", "random"),
        ("minimax", "minimax"),
        ("MINIMAX:ms=20, depth=4", "minimax:depth=4,ms=20"),
        ("mcts:iters=5,iters=1000000000000000000", "mcts:iters=1000000000000000000"),
        ("best:threads=9999,ms=0", "best:ms=0,threads=9999"),
        ("best:ms=5,iters=9", "best:iters=9,ms=5"),
        ("level:08", "level:8"),
    ] {
        assert_eq!(spec(text).to_string(), canonical);
        assert_eq!(spec(canonical), spec(text));
        assert!(Spec::is_reserved(text) && Spec::is_reserved(&format!("{text}\u{fe0f}\u{2800}")));
    }
}

#[test]
fn a_bad_spec_is_refused_with_the_cause() {
    for (text, cause) in [
        ("", "unknown player"),
        ("run:rm", "unknown player \"run\""),
        ("random:3", "takes no arguments"),
        ("minimax:", "depth=N and ms=N"),
        ("minimax:iters=3", "not \"iters=3\""),
        ("minimax:depth=0", "depth must be a whole number from 1"),
        ("mcts:ms=-1", "ms must be a whole number from 0"),
        ("mcts:iters=99999999999999999999999", "iters must be"),
        ("best:threads=0", "threads must be"),
        ("best:depth=3", "ms=N, threads=N and iters=N"),
        ("best:iters=9,threads=2", "runs on one thread"),
        ("level", "from 1 to 8"),
        ("level:9", "from 1 to 8"),
        ("\u{1b}[2J", "\\u{1b}"),
    ] {
        let message = text.parse::<Spec>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(!Spec::is_reserved(text));
    }
    assert!("é".repeat(10_000).parse::<Spec>().unwrap_err().to_string().len() < 300);
}

#[test]
fn a_default_time_fills_in_only_where_no_limit_was_given() {
    for (text, timed, uses_clock) in [
        ("minimax", "minimax:ms=7", true),
        ("best:threads=2", "best:ms=7,threads=2", true),
        ("mcts:ms=3", "mcts:ms=3", true),
        ("mcts:iters=3", "mcts:iters=3", false),
        ("best:iters=3", "best:iters=3", false),
        ("minimax:depth=3", "minimax:depth=3", false),
        ("level:8", "level:8", false),
        ("perfect", "perfect", false),
    ] {
        assert_eq!((spec(text).with_default_ms(7), spec(text).uses_clock()), (spec(timed), uses_clock));
    }
}

#[test]
fn perfect_is_refused_where_it_could_not_be_exact() {
    for (variant, fits) in
        [("classic", true), ("odds-evens", true), ("grid:4", true), ("grid:15:5", false), ("ultimate", false)]
    {
        let variant: Variant = variant.parse().unwrap();
        assert_eq!(spec("perfect").build(variant, 0, Limits::default()).is_ok(), fits, "{variant}");
    }
}
