//! `train book`: the values of the first moves, and the balanced openings among them.

use std::{
    collections::{HashMap, HashSet},
    num::NonZeroUsize,
    path::PathBuf,
    sync::Mutex,
    thread,
};

use anyhow::{Result, ensure};
use engine::{
    Analysis, Budget, Limits, Spec, Value,
    book::{self, Entry},
};
use uttt_core::{Cell, Game, Player, Position, Scoresheet, Variant, stable_hash};

use crate::{files, games, progress::Progress};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for VARIANT.book and VARIANT-balanced.txt
    out: PathBuf,
    /// ultimate or ultimate-count
    #[arg(long, default_value = "ultimate-count", value_parser = games::variant)]
    variant: Variant,
    /// Search every position after this many plies. The openings have one more
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=4))]
    plies: u8,
    /// Iterations of search for each of those positions
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..1 << 32))]
    iterations: u64,
    /// Keep this many openings, those with the values nearest to 0
    #[arg(long, default_value_t = 3000)]
    openings: usize,
    /// Positions to search at once. It does not change the result
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
}

fn canonical(position: &Position) -> Position {
    position.mirrored(position.canonical_image())
}

fn after(sheet: &Scoresheet, cell: Cell) -> Scoresheet {
    let mut next = sheet.clone();
    next.play(cell).expect("the move is legal");
    next
}

/// The games that are one move longer, but for mirror images and other orders of the same moves.
fn next_ply(sheets: &[Scoresheet]) -> Vec<Scoresheet> {
    let mut seen = HashSet::new();
    let all = sheets.iter().flat_map(|sheet| sheet.position().moves().map(|cell| after(sheet, cell)));
    all.filter(|sheet| seen.insert(canonical(sheet.position()))).collect()
}

/// Entries by position, each in the orientation in which it was found.
#[derive(Default)]
struct Entries(HashMap<Position, Entry>);

impl Entries {
    fn search(sheets: &[Scoresheet], args: &Args) -> Result<Self> {
        let spec: Spec = format!("best:iters={}", args.iterations).parse()?;
        let shared =
            Mutex::new((sheets.iter(), Self::default(), Progress::new("positions", 0, sheets.len() as u64)));
        let lock = || shared.lock().expect("a search does not panic");
        let next = || lock().0.next().map(Scoresheet::position);
        let work = || {
            while let Some(position) = next() {
                let limits = Limits { memory_mb: 1024, threads: 1 };
                let analysis = engine::analyze(position, &spec, limits, &Budget::default())
                    .expect("best plays every variant");
                let (_, entries, progress) = &mut *lock();
                entries.0.insert(*position, Entry { iterations: args.iterations, analysis });
                if progress.is_due(entries.0.len() as u64) {
                    progress.show(entries.0.len() as u64, "searching");
                }
            }
        };
        thread::scope(|scope| (0..args.threads.get()).for_each(|_| _ = scope.spawn(work)));
        Ok(std::mem::take(&mut lock().1))
    }

    /// The entry of a position, and the number of the image in which it is kept.
    fn find(&self, position: &Position) -> (usize, &Entry) {
        let found = (0..8).find_map(|image| Some((image, self.0.get(&position.mirrored(image))?)));
        found.expect("every position of the next ply is known")
    }

    /// A move is worth the opposite of the best reply.
    fn back_up(&self, position: &Position) -> Entry {
        let value = |cell| Value::Estimate(-self.find(&position.after(cell)).1.analysis.value.expected());
        let moves: Vec<_> = position.moves().map(|cell| (cell, value(cell))).collect();
        let &(best, value) =
            moves.iter().rev().max_by_key(|(_, value)| value.sort_key()).expect("the game has only begun");
        let (image, next) = self.find(&position.after(best));
        let rest = next.analysis.line.iter().map(|cell| cell.unmirrored(9, 9, image));
        let line = [best].into_iter().chain(rest).collect();
        let distinct: HashSet<_> = position.moves().map(|cell| canonical(&position.after(cell))).collect();
        let iterations = distinct.iter().map(|position| self.find(position).1.iterations).sum();
        Entry { iterations, analysis: Analysis { value, moves, line } }
    }

    /// How far from even the last move of `sheet` leaves the game.
    fn imbalance(&self, sheet: &Scoresheet) -> f32 {
        let mut before = sheet.clone();
        let value = before.undo().and_then(|cell| self.0[before.position()].analysis.value_of(cell));
        value.map_or(1.0, |value| value.expected().abs())
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    ensure!(args.out.is_dir(), "{:?} is not a folder", args.out);
    let mut plies = vec![vec![Scoresheet::new(Position::new(args.variant, Player::X))]];
    for ply in 0..usize::from(args.plies) {
        plies.push(next_ply(&plies[ply]));
    }
    let last = &plies[usize::from(args.plies)];
    let mut entries = Entries::search(last, args)?;
    for sheet in plies.iter().rev().skip(1).flatten() {
        entries.0.insert(*sheet.position(), entries.back_up(sheet.position()));
    }
    let text = book::write(plies.iter().flatten().map(|sheet| (sheet.moves(), &entries.0[sheet.position()])));
    files::replace(&args.out.join(format!("{}.book", args.variant)), text.as_bytes())?;

    let mut openings: Vec<_> =
        next_ply(last).into_iter().map(|sheet| (entries.imbalance(&sheet), sheet)).collect();
    openings.sort_by(|a, b| a.0.total_cmp(&b.0));
    openings.truncate(args.openings);
    let worst = openings.last().map_or(0.0, |(imbalance, _)| *imbalance);
    let mut lines: Vec<_> =
        openings.iter().map(|(_, sheet)| book::write_moves(sheet.moves()) + "\n").collect();
    // A short match plays only the first, which must be as varied as the rest.
    lines.sort_by_key(|line| stable_hash([line]));
    let title = format!(
        "# {} openings of {}, each with a value within {worst:.2} of 0.\n",
        lines.len(),
        args.variant
    );
    files::replace(
        &args.out.join(format!("{}-balanced.txt", args.variant)),
        (title + &lines.concat()).as_bytes(),
    )
}
