use std::time::Instant;

use anyhow::Result;

/// Runs `round` several times and keeps each contender's best nanoseconds.
///
/// Contenders take turns within a round, so they meet the same machine; noise only ever adds time.
pub fn best_of<const N: usize>(
    rounds: u32,
    mut round: impl FnMut(u32) -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for number in 0..rounds {
        for (best, nanoseconds) in best.iter_mut().zip(round(number)?) {
            *best = best.min(nanoseconds);
        }
    }
    Ok(best)
}

pub fn nanoseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    std::hint::black_box(work()?);
    Ok(started.elapsed().as_nanos() as f64)
}
