//! One long take as many clips: named ranges, moves between pauses, and the best cycle of a repeating one.

mod cycle;
mod excerpt;
mod outline;
mod pauses;
mod segment;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use self::outline::Outline;
pub use self::segment::{Segment, Split};
use crate::names::words;
use crate::{Clip, Error, LoopMode, NamedTake, Options, Performer, Warning};

/// What one clip is made of: a take, or a part of one.
pub struct Part<'a> {
    pub name: String,
    /// Its name without the one that the user chose for the file, which has no say in what loops.
    pub(crate) own_name: String,
    pub performer: &'a Performer,
    pub take: Cow<'a, Clip>,
    /// Which of the named takes it is from, and where it is in that.
    pub take_index: usize,
    pub seconds: Range<f32>,
    /// The file's, with what the segment has of its own.
    pub options: Options,
    pub(crate) has_own_loop_mode: bool,
    pub(crate) warning: Option<Warning>,
}

impl Performer {
    /// The [`Self::named_takes`], cut as the `options` say. A segment's name is its clip's, after the take's if there are
    /// several. Moves between pauses are numbered.
    pub fn parts(&self, file_stem: &str, chosen_name: &str, options: &Options) -> Result<Vec<Part<'_>>, Error> {
        let takes: Vec<_> =
            self.named_takes(file_stem, chosen_name).into_iter().zip(self.named_takes(file_stem, "")).collect();
        let is_lead_in = |named: &NamedTake| named.take.name == Clip::LEAD_IN;
        let are_several = takes.iter().filter(|(named, _)| !is_lead_in(named)).count() > 1;
        let longest = takes.iter().map(|(named, _)| named.take.duration).fold(0.0, f32::max);
        let mut names = HashSet::new();
        options.segments.iter().try_for_each(|segment| segment.check(longest, &mut names))?;

        let mut parts = Vec::new();
        for (index, (named, own)) in takes.iter().enumerate() {
            let whole = Part::whole(index, named, &own.name, options);
            if is_lead_in(named) {
                // The cuts and the loop mode speak of the loop.
                let options = Options { trim_start: 0.0, trim_end: 0.0, loop_mode: LoopMode::None, ..whole.options };
                parts.push(Part { seconds: 0.0..named.take.duration, options, has_own_loop_mode: true, ..whole });
            } else if !options.segments.is_empty() {
                for segment in options.segments.iter().filter(|segment| segment.start < named.take.duration) {
                    let own_name = words(&segment.name).join("_");
                    let name = if are_several { format!("{}_{own_name}", named.name) } else { own_name.clone() };
                    let seconds = segment.start..segment.end.min(named.take.duration);
                    let (options, has_own_loop_mode) =
                        (segment.applied_to(options), segment.loop_mode.is_some_and(|it| it != LoopMode::Auto));
                    parts.push(Part { name, own_name, options, has_own_loop_mode, ..whole.cut(seconds)? });
                }
            } else if options.split == Split::Auto {
                let moves = pauses::moves_between(&whole.outline()?);
                for (number, seconds) in (1..).zip(moves) {
                    parts.push(Part { name: format!("{}_{number:02}", named.name), ..whole.cut(seconds)? });
                }
            } else {
                parts.push(whole);
            }
        }
        parts.into_iter().map(Part::at_its_cycle).collect()
    }
}

impl<'a> Part<'a> {
    fn whole(take_index: usize, named: &NamedTake<'a>, own_name: &str, options: &Options) -> Self {
        let NamedTake { performer, take, .. } = *named;
        Self {
            name: named.name.clone(),
            own_name: own_name.into(),
            seconds: options.trim_start..take.duration - options.trim_end,
            take_index,
            take: Cow::Borrowed(take),
            options: Options { segments: Vec::new(), split: Split::None, ..options.clone() },
            has_own_loop_mode: false,
            warning: None,
            performer,
        }
    }

    /// Of what the trims leave.
    fn outline(&self) -> Result<Outline, Error> {
        self.options.check(self.take.duration)?;
        Outline::new(
            &self.performer.rig,
            &self.take,
            self.options.trim_start..self.take.duration - self.options.trim_end,
        )
    }

    /// Those `seconds` of its take.
    fn cut(&self, seconds: Range<f32>) -> Result<Self, Error> {
        let start = self.seconds.start - self.options.trim_start;
        Ok(Self {
            name: self.name.clone(),
            own_name: self.own_name.clone(),
            take: Cow::Owned(excerpt::at_origin(
                &self.performer.rig,
                &self.take,
                seconds.clone(),
                self.options.loop_mode,
            )?),
            seconds: start + seconds.start..start + seconds.end,
            options: Options { trim_start: 0.0, trim_end: 0.0, ..self.options.clone() },
            warning: None,
            ..*self
        })
    }

    fn at_its_cycle(mut self) -> Result<Self, Error> {
        if self.options.loop_mode != LoopMode::Cycle {
            return Ok(self);
        }
        match cycle::best(&self.outline()?) {
            Some(seconds) => self = self.cut(seconds)?,
            None => self.warning = Some(Warning::NoCycle(self.name.clone())),
        }
        self.options.loop_mode = LoopMode::Linear;
        Ok(self)
    }
}
