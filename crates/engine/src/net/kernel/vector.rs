//! The net's arithmetic in vectors of any width.

/// Defines `sum` and `score` for `$features`, from these items where it is called:
///
/// - `Shorts` and `Ints`, vectors of `i16` and of `i32`
/// - `add(Shorts, Shorts)` and `subtract(Shorts, Shorts)`, which wrap
/// - `clipped_square(Shorts)`
/// - `add_products(Ints, i32, Shorts)`, which adds to each lane the dot product of a pair of `i16` with its own pair
///
/// It is a macro because a function can enable only features that are written out.
macro_rules! define_score {
    ($features:literal) => {
        use bytemuck::{cast, cast_ref};
        use $crate::net::{
            layers::{BatchItem, Outputs, Row, Sums, Term},
            views::VIEWS,
            weights::{L1, L2},
        };

        type Units = [Shorts; size_of::<Row>() / size_of::<Shorts>()];

        #[target_feature(enable = $features)]
        pub(super) fn sum(boards: &[Term<'_>; 9]) -> Sums {
            let mut sums: [Units; VIEWS] = cast([Row::ZERO; VIEWS]);
            for term in boards {
                for (view, sums) in sums.iter_mut().enumerate() {
                    for (sum, row) in sums.iter_mut().zip(cast_ref::<_, Units>(term.row(view))) {
                        *sum = add(*sum, *row);
                    }
                }
            }
            cast(sums)
        }

        #[target_feature(enable = $features)]
        pub(super) fn score(boards: &Sums, removed: &Term<'_>, batch: &[BatchItem<'_>], out: &mut Outputs) {
            const L2_VECTORS: usize = size_of::<[i32; L2]>() / size_of::<Ints>();
            let zero: Units = cast(Row::ZERO);

            let mut sums: [Units; VIEWS] = cast(*boards);
            for (view, sums) in sums.iter_mut().enumerate() {
                for (sum, row) in sums.iter_mut().zip(cast_ref::<_, Units>(removed.row(view))) {
                    *sum = subtract(*sum, *row);
                }
            }

            // All the rows are read before any head is run, so that their cache misses overlap.
            let mut pooled = [zero; 9];
            for (pooled, item) in pooled.iter_mut().zip(batch) {
                let mut total = zero;
                for (view, sums) in sums.iter().enumerate() {
                    let first: &Units = cast_ref(item.added[0].row(view));
                    let second: &Units = cast_ref(item.added[1].row(view));
                    for (i, total) in total.iter_mut().enumerate() {
                        *total = add(*total, clipped_square(add(sums[i], add(first[i], second[i]))));
                    }
                }
                *pooled = total;
            }

            for ((out, pooled), item) in out.iter_mut().zip(&pooled).zip(batch) {
                // Two sets of sums halve the wait for each product.
                let mut l2: [[Ints; L2_VECTORS]; 2] = cast([item.head.l2_bias, [0; L2]]);
                let pairs: &[[i32; 2]; L1 / 4] = cast_ref(pooled);
                for (pairs, weights) in pairs.iter().zip(item.head.l2.as_chunks::<2>().0) {
                    let weights: [[Shorts; L2_VECTORS]; 2] = cast(*weights);
                    for (set, sums) in l2.iter_mut().enumerate() {
                        for (sum, weights) in sums.iter_mut().zip(weights[set]) {
                            *sum = add_products(*sum, pairs[set], weights);
                        }
                    }
                }
                let [mut l2, rest]: [[i32; L2]; 2] = cast(l2);
                for (sum, rest) in l2.iter_mut().zip(rest) {
                    *sum = sum.wrapping_add(rest);
                }
                *out = item.head.outputs(&l2);
            }
        }
    };
}
pub(super) use define_score;
