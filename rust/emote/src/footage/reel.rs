//! Decoding footage, a frame at a time.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageDecoder, RgbImage, RgbaImage, imageops};
use rayon::prelude::*;
use understudy_ffmpeg::{Frames, Picture};

use super::dither;
use crate::{Error, FileProblem, disk, limits};

/// At least so many frames are sampled, if there are, and fewer than twice as many.
const SAMPLES: usize = 12;
/// Seconds. Frames that come quicker than this are passed over.
const SHORTEST_STEP: f32 = 1.0 / 45.0;

/// A frame, and the seconds for which it is shown.
type Shown = (RgbaImage, f32);
type Stream<'a> = Box<dyn Iterator<Item = Result<Shown, Error>> + 'a>;

pub(super) struct Reel<'a> {
    pub path: &'a Path,
    /// Of a folder of pictures.
    pub frame_rate: f32,
    /// Larger frames are shrunk to this.
    pub longest_side: u32,
    pub goes_on: &'a (dyn Fn() -> bool + Sync),
}

impl Reel<'_> {
    /// Spread over its length. There is at least one.
    pub(super) fn samples(&self) -> Result<Vec<RgbaImage>, Error> {
        let (mut samples, mut every, mut count) = (Vec::new(), 1, 0);
        self.for_each(|frame| {
            samples.extend((count % every == 0).then_some(frame));
            count += 1;
            if samples.len() == 2 * SAMPLES {
                (samples, every) = (std::mem::take(&mut samples).into_iter().step_by(2).collect(), 2 * every);
            }
        })?;
        Ok(samples)
    }

    /// What `work` makes of each frame; and the seconds at which each begins, and then the last ends.
    pub(super) fn map<T: Send>(&self, work: impl Fn(&RgbaImage) -> T + Sync) -> Result<(Vec<T>, Vec<f32>), Error> {
        let (mut results, mut batch) = (Vec::new(), Vec::new());
        let times = self.for_each(|frame| {
            batch.push(frame);
            if batch.len() == SAMPLES {
                results.par_extend(batch.par_drain(..).map(|frame| work(&frame)));
            }
        })?;
        results.par_extend(batch.par_iter().map(&work));
        Ok((results, times))
    }

    fn for_each(&self, mut visit: impl FnMut(RgbaImage)) -> Result<Vec<f32>, Error> {
        let (mut times, mut now, mut first) = (Vec::new(), 0.0, None);
        for shown in self.stream()? {
            let (frame, seconds) = shown?;
            let (found, longest) = (frame.dimensions().into(), frame.width().max(frame.height()));
            let (wanted, is_dithered): ([u32; 2], _) = *first.get_or_insert_with(|| (found, dither::is_in(&frame)));
            if found != wanted {
                return Err(Error::file(self.path, FileProblem::MixedFrameSizes { found, wanted }));
            } else if now > f64::from(limits::FOOTAGE_SECONDS) {
                return Err(Error::file(self.path, FileProblem::FootageTooLong));
            } else if !(self.goes_on)() {
                return Err(Error::Cancelled);
            }
            if times.last().is_none_or(|&before| now as f32 - before >= SHORTEST_STEP) {
                times.push(now as f32);
                let [width, height] = found.map(|side| (side * self.longest_side / longest).max(1));
                let frame = if is_dithered { dither::blended(&frame) } else { frame };
                visit(if longest > self.longest_side { shrunk(&frame, width, height) } else { frame });
            }
            now += f64::from(seconds);
        }
        times.push(now as f32);
        if times.len() > 1 { Ok(times) } else { Err(Error::file(self.path, FileProblem::NoFrames)) }
    }

    fn stream(&self) -> Result<Stream<'_>, Error> {
        if self.path.is_dir() {
            let frames = pictures_in(self.path).into_iter().map(|path| disk::read_picture(&path));
            return Ok(Box::new(frames.map(|frame| Ok((frame?, 1.0 / self.frame_rate)))));
        }
        if self.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif")) {
            return self.gif();
        }
        let failed = |error| Error::file(self.path, FileProblem::Video(error));
        let frames = Frames::open(self.path, self.longest_side as usize).map_err(failed)?;
        let seconds = 1.0 / frames.rate as f32;
        Ok(Box::new(frames.map(move |picture| {
            let Picture { width, height, pixels } = picture.map_err(failed)?;
            let frame = RgbImage::from_raw(width as u32, height as u32, pixels).expect("it has three bytes a pixel");
            Ok((image::DynamicImage::from(frame).into_rgba8(), seconds))
        })))
    }

    fn gif(&self) -> Result<Stream<'_>, Error> {
        let failed = |error| Error::file(self.path, disk::picture_problem(error));
        let mut decoder = GifDecoder::new(Cursor::new(disk::read(self.path)?)).map_err(failed)?;
        decoder.set_limits(disk::picture_limits()).map_err(failed)?;
        Ok(Box::new(decoder.into_frames().map(move |frame| {
            let frame = frame.map_err(failed)?;
            let seconds = std::time::Duration::from(frame.delay()).as_secs_f32();
            // Browsers show a frame that asks for no time for a tenth of a second.
            Ok((frame.into_buffer(), if seconds < 0.015 { 0.1 } else { seconds }))
        })))
    }
}

fn shrunk(frame: &RgbaImage, width: u32, height: u32) -> RgbaImage {
    imageops::resize(frame, width, height, imageops::FilterType::Triangle)
}

/// Those that are numbered, in order of their numbers. Of several series, such as a skin beside the frames, the longest.
fn pictures_in(folder: &Path) -> Vec<PathBuf> {
    let numbered = |path: PathBuf| {
        let (stem, ending) = (path.file_stem()?.to_str()?, path.extension()?.to_ascii_lowercase());
        let end = stem.rfind(|letter: char| letter.is_ascii_digit()).filter(|_| !stem.starts_with('.'))? + 1;
        // A GIF that was split on the web is called `frame_07_delay-0.05s`.
        let end = stem.find("_delay").unwrap_or(end);
        let series = stem[..end].trim_end_matches(|letter: char| letter.is_ascii_digit());
        let key = (series.to_owned(), stem[series.len()..end].parse::<u128>().ok()?);
        ["png", "jpg", "jpeg"].iter().any(|known| ending == *known).then_some((key, path))
    };
    let mut all: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().filter_map(|it| numbered(it.path())).collect();
    all.sort();
    let longest = all.chunk_by(|(one, _), (next, _)| one.0 == next.0).max_by_key(|series| series.len());
    longest.into_iter().flatten().map(|(_, path)| path.clone()).collect()
}
