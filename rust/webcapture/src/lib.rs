//! Frames from a three.js page, through a headless browser. It reads pixels only, never animation data.

mod error;
mod framing;
mod page;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use error::Error;
use understudy_emote::{Camera, Capture, Recorder, Skin, Thumbnail, find_period};

use self::framing::Ball;
use self::page::Page;

/// Pixels along a side of a frame.
const SIZE: u32 = 320;
/// A loop is believed once it has run twice and for this many ticks, and a figure has stopped once it is still as long.
const PROOF_TICKS: usize = 30;
/// Room round the figure's first pose, for each try. The page is loaded again if the figure leaves it.
const MARGINS: [f32; 3] = [1.3, 1.9, 2.8];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Given to the setup script, and stored with the frames. None stores the skin that the page shows.
    pub skin: Option<Skin>,
    /// JavaScript to run once the page has loaded, as the body of an async function of `skin` (a data URL) and `slim`.
    pub setup: Option<String>,
    /// None is `$CHROME`, or else Chromium or Chrome on the PATH.
    pub browser: Option<PathBuf>,
    /// For the page to show its scene, and for each step after that.
    pub time_limit: Duration,
    /// Where to stop if no loop is found.
    pub max_ticks: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { skin: None, setup: None, browser: None, time_limit: Duration::from_secs(30), max_ticks: 400 }
    }
}

/// Records the page at `url` into `folder`, which must be new or empty. `on_tick` is told how many ticks there are.
pub fn capture(url: &str, folder: &Path, options: &Options, on_tick: &dyn Fn(usize)) -> Result<Capture, Error> {
    Recorder::check_folder(folder)?;
    for margin in MARGINS {
        let page = Page::open(url, options)?;
        let skin = options.skin.clone().map_or_else(|| page.skin(), Ok)?;
        let Ball { centre, radius } = framing::find_figure(&page)?;
        let cameras = Camera::ring(centre, radius * margin);
        let mut recorder = Recorder::new(folder, [SIZE; 2], &cameras, &skin)?;
        let mut ticks = Vec::new();
        loop {
            let frames = page.shoot(&cameras, SIZE)?;
            if frames.iter().any(framing::overflows) {
                break;
            }
            recorder.add_tick(&frames)?;
            ticks.push(Thumbnail::new(&frames));
            on_tick(ticks.len());
            if ticks.len() >= options.max_ticks || has_shown_all(&ticks) {
                return Ok(recorder.finish()?);
            }
            page.step()?;
        }
    }
    Err(Error::TooWide)
}

fn has_shown_all(ticks: &[Thumbnail]) -> bool {
    ticks.last_chunk::<PROOF_TICKS>().is_some_and(|latest| {
        find_period(latest) == Some(1) || find_period(ticks).is_some_and(|period| ticks.len() >= 2 * period)
    })
}
