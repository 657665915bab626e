//! `baseline CAPTURE`: the fitter beside CMA-ES alone, as rows of a table. `cargo xtask bench emotes` runs it.

use std::time::Instant;

use understudy_emote::{Capture, Error, MeasureOptions, cma_es_alone, measure};

/// CMA-ES is stopped after this many times the fitter's time.
const CAP: u32 = 40;

fn main() -> Result<(), Error> {
    let Some(folder) = std::env::args_os().nth(1).filter(|argument| argument != "--bench") else { return Ok(()) };
    let capture = Capture::open(folder.as_ref())?;
    let (skin, started) = (capture.skin()?, Instant::now());
    let goal = measure(&capture, Some(&skin), &MeasureOptions::default(), &|_| true)?;
    let (ours, ticks) = (started.elapsed(), goal.ticks.len());
    println!("| Understudy | {ours:.2?} | {ticks} of {ticks} |");
    let (reached, time) = cma_es_alone(&capture, &skin, &goal, CAP * ours)?;
    println!("| CMA-ES alone, capped at {CAP} times that | {time:.1?} | {reached} of {ticks} |");
    Ok(())
}
