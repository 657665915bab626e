//! Frames from a three.js page, through a headless browser. It reads pixels only, never animation data.

mod address;
mod browser;
mod error;
mod framing;
mod options;
mod page;
mod pipe;
mod sandbox;

use understudy_emote::{Camera, Capture, Output, Recorder, Thumbnail, find_cycle};

pub use self::address::Address;
pub use self::error::{Error, Failure};
use self::framing::Ball;
pub use self::options::Options;
use self::page::Page;
pub use self::sandbox::Sandbox;

/// Pixels along a side of a frame.
const SIZE: u32 = 320;
/// A loop is believed once it has run twice and for this many ticks, and a figure has stopped once it is still as long.
const PROOF_TICKS: usize = 30;
/// Room round the figure's first pose, for each try. The page is loaded again if the figure leaves it.
const MARGINS: [f32; 3] = [1.3, 1.9, 2.8];

/// Records the page into the folder of `output`. `on_tick` is told how many ticks there are.
pub fn capture(
    address: &Address,
    output: &Output,
    options: &Options,
    on_tick: &dyn Fn(usize),
) -> Result<Capture, Error> {
    Recorder::check_folder(output)?;
    let mut page = Page::open(address, options, None)?;
    let turntable = page.find_turntable()?;
    for (attempt, margin) in MARGINS.into_iter().enumerate() {
        if attempt > 0 || turntable.has_taken_ticks {
            drop(page);
            page = Page::open(address, options, turntable.node)?;
        }
        let skin = page.skin()?.or(options.skin.clone().filter(|_| options.setup.is_some())).ok_or(Error::NoSkin)?;
        let Ball { centre, radius } = framing::find_figure(&page)?;
        let cameras = Camera::ring(centre, radius * margin);
        let mut recorder = Recorder::new(output, [SIZE; 2], &cameras, &skin)?;
        let mut ticks = Vec::new();
        loop {
            let frames = page.shoot(&cameras, SIZE)?;
            if frames.iter().any(framing::overflows) {
                break;
            }
            recorder.add_tick(&frames)?;
            ticks.push(Thumbnail::new(&frames));
            on_tick(ticks.len());
            let is_at_limit = ticks.len() >= options.max_ticks;
            if has_shown_all(&ticks) || (is_at_limit && find_cycle(&ticks).is_some()) {
                return Ok(recorder.finish()?);
            } else if is_at_limit {
                return Err(Error::Unfinished(recorder.finish()?.tick_count()));
            }
            page.step()?;
        }
    }
    Err(Error::TooWide)
}

fn has_shown_all(ticks: &[Thumbnail]) -> bool {
    ticks.last_chunk::<PROOF_TICKS>().is_some_and(|latest| {
        find_cycle(latest).is_some_and(|cycle| cycle.period() == 1)
            || find_cycle(ticks).is_some_and(|it| ticks.len() >= it.lead_in + PROOF_TICKS.max(2 * it.period()))
    })
}
