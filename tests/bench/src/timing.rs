use std::time::Instant;

use anyhow::Result;

/// Runs `round` several times and keeps each contender's best nanoseconds.
///
/// Contenders take turns within a round, so they meet the same machine; noise only ever adds time.
pub fn best_of<const N: usize>(
    rounds: u32,
    mut round: impl FnMut(u32) -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    sum_of_best_laps(rounds, |number| Ok(round(number)?.map(|nanoseconds| vec![nanoseconds])))
}

/// [`best_of`] for work too long to pass undisturbed. Each lap must do the same work in every round.
pub fn sum_of_best_laps<const N: usize>(
    rounds: u32,
    mut round: impl FnMut(u32) -> Result<[Vec<f64>; N]>,
) -> Result<[f64; N]> {
    let mut best = round(0)?;
    for number in 1..rounds {
        for (best, laps) in best.iter_mut().zip(round(number)?) {
            best.iter_mut().zip(laps).for_each(|(best, lap)| *best = best.min(lap));
        }
    }
    Ok(best.map(|laps| laps.iter().sum()))
}

pub fn nanoseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    std::hint::black_box(work()?);
    Ok(started.elapsed().as_nanos() as f64)
}
