//! Medians and other quantiles of repeated measurements.

/// The value that this share of `values` does not exceed.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// Measures `N` things in turn, `rounds` times over, so that a noisy spell falls on all alike.
pub fn medians<const N: usize>(
    rounds: usize,
    mut measure: impl FnMut(usize) -> anyhow::Result<f64>,
) -> anyhow::Result<[f64; N]> {
    let mut samples = [const { Vec::new() }; N];
    for which in (0..N).cycle().take(N * rounds.max(1)) {
        samples[which].push(measure(which)?);
    }
    Ok(samples.map(|mut samples| quantile(&mut samples, 0.5)))
}
