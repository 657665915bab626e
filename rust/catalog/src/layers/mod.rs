//! Composites: one clip made of masked parts of others.

mod mask;
mod repeat;

use glam::{Quat, Vec3};

use self::mask::Body;
pub use self::mask::Mask;
use self::repeat::{Offset, Schedule};
use understudy_motion::{Clip, Curve, Error, Humanoid, Skeleton, Track, limits};

/// One clip's part in a composite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer<'a> {
    pub clip: &'a Clip,
    pub mask: Mask,
    /// From 0 to 1. What it leaves goes to later layers, and then to the clip that has the legs.
    pub weight: f32,
    /// Negative plays backwards.
    pub speed: f32,
    /// Seconds into the clip at which it starts.
    pub offset: f32,
    /// Whether its weight grows up the spine, to be whole at the chest.
    pub is_graded: bool,
    /// Whether it faces as in its own clip, however the hips under it swing.
    pub is_in_model_space: bool,
}

impl<'a> Layer<'a> {
    pub fn new(clip: &'a Clip, mask: Mask) -> Self {
        Self { clip, mask, weight: 1.0, speed: 1.0, offset: 0.0, is_graded: false, is_in_model_space: false }
    }

    /// Whether its numbers are in range.
    pub fn check(&self) -> Result<(), Error> {
        let complaint = if !(0.0..=1.0).contains(&self.weight) {
            format!("a layer's weight is {}, outside 0 to 1", self.weight)
        } else if !(-100.0..=100.0).contains(&self.speed) {
            format!("a layer's speed is {}, outside -100 to 100", self.speed)
        } else if !(-limits::DURATION..=limits::DURATION).contains(&self.offset) {
            format!("a layer's offset is {} s, past {} s", self.offset, limits::DURATION)
        } else {
            return Ok(());
        };
        Err(Error::BadOption(complaint))
    }
}

/// Bakes `layers`, whose clips are keyed on `skeleton`, into a loop of `duration` seconds; 0 for the longest layer's.
///
/// The first layer that keys a track has it, except that a [`Mask::Lower`] always has the hips.
pub fn compose(
    skeleton: &Skeleton,
    humanoid: Option<&Humanoid>,
    layers: &[Layer],
    duration: f32,
) -> Result<Clip, Error> {
    if !(1..=limits::LAYERS).contains(&layers.len()) {
        return Err(Error::BadOption(format!("there are {} layers, outside 1 to {}", layers.len(), limits::LAYERS)));
    }
    layers.iter().try_for_each(Layer::check)?;
    if !(0.0..=limits::DURATION).contains(&duration) {
        return Err(Error::BadOption(format!("the duration is {duration} s, outside 0 to {}", limits::DURATION)));
    }
    let length = |layer: &Layer| if layer.speed == 0.0 { 0.0 } else { layer.clip.duration / layer.speed.abs() };
    let duration = if duration > 0.0 { duration } else { layers.iter().map(length).fold(0.0, f32::max) }.max(1e-3);
    let frame_rate =
        layers.iter().map(|layer| layer.clip.frame_rate * layer.speed.abs()).fold(30.0, f32::max).min(120.0);
    let last = limits::frame_count(duration, frame_rate, skeleton.bones().len())? - 1;
    let times: Vec<f32> = (0..=last).map(|frame| (f64::from(duration) * frame as f64 / last as f64) as f32).collect();

    let body = Body { skeleton, humanoid };
    let parts = layers.iter().map(|layer| Part::new(layer, &body, &times)).collect::<Result<_, _>>()?;
    let mut composer = Composer { spine: body.spine(), body, parts, times, rotations: Vec::new() };
    let tracks = (0..skeleton.bones().len()).map(|bone| composer.track(bone)).collect();
    Ok(Clip::new("Composite", duration, frame_rate, tracks))
}

/// A layer, laid out by bone and by frame.
struct Part<'a> {
    layer: &'a Layer<'a>,
    selected: Vec<bool>,
    tracks: Vec<Option<&'a Track>>,
    schedule: Schedule,
}

impl<'a> Part<'a> {
    fn new(layer: &'a Layer, body: &Body, times: &[f32]) -> Result<Self, Error> {
        let selected = body.select(&layer.mask)?;
        let mut tracks = vec![None; selected.len()];
        layer
            .clip
            .tracks
            .iter()
            .filter(|track| track.bone < selected.len())
            .for_each(|track| tracks[track.bone] = Some(track));
        Ok(Self { layer, selected, tracks, schedule: Schedule::new(layer, times) })
    }
}

struct Composer<'a> {
    body: Body<'a>,
    spine: Vec<usize>,
    parts: Vec<Part<'a>>,
    times: Vec<f32>,
    /// The local rotations of the bones done so far, by frame; None for those at rest.
    rotations: Vec<Option<Vec<Quat>>>,
}

impl Composer<'_> {
    /// Call for each bone in turn.
    fn track(&mut self, bone: usize) -> Track {
        let rest = self.body.skeleton.bones()[bone].rest;
        let translations = self.blend(bone, rest.translation, |part| {
            let curve = &part.tracks[bone]?.translation;
            part.schedule.play(curve, self.travels(bone, curve))
        });
        let rotations = self.blend(bone, rest.rotation, |part| self.rotations_of(part, bone));
        let scales = self.blend(bone, rest.scale, |part| part.schedule.play(&part.tracks[bone]?.scale, false));
        let track = Track {
            bone,
            translation: self.keys(&translations),
            rotation: self.keys(&rotations),
            scale: self.keys(&scales),
        };
        self.rotations.push(rotations);
        track
    }

    /// Each layer that has the bone takes its weight of what those before it left.
    fn blend<T: Offset>(&self, bone: usize, rest: T, play: impl Fn(&Part) -> Option<Vec<T>>) -> Option<Vec<T>> {
        let at_rest = || vec![rest; self.times.len()];
        let is_base = self.body.is_base(bone);
        let owns = |part: &Part| is_base && part.layer.mask == Mask::Lower;
        let mut claimants: Vec<&Part> = self.parts.iter().filter(|part| part.selected[bone]).collect();
        claimants.sort_by_key(|part| !owns(part));

        let (mut blended, mut taken) = (None::<Vec<T>>, 0.0);
        let mut add = |values: Vec<T>, weight: f32| {
            let share = (1.0 - taken) * weight;
            taken += share;
            match &mut blended {
                Some(blended) if taken > 0.0 => {
                    blended.iter_mut().zip(values).for_each(|(old, new)| *old = old.interpolate(new, share / taken))
                }
                _ => blended = Some(values),
            }
        };
        let mut is_written = false;
        for part in claimants {
            let Some(values) = play(part).or_else(|| owns(part).then(at_rest)) else { continue };
            let weight = part.layer.weight * self.grade(part, bone);
            add(values, weight);
            is_written = true;
            if weight == 1.0 {
                return blended;
            }
        }
        if is_written {
            let legs = self.parts.iter().find(|part| part.layer.mask == Mask::Lower && !part.selected[bone]);
            add(legs.and_then(play).unwrap_or_else(at_rest), 1.0);
        }
        blended
    }

    fn grade(&self, part: &Part, bone: usize) -> f32 {
        let place = self.spine.iter().position(|&vertebra| vertebra == bone).filter(|_| part.layer.is_graded);
        place.map_or(1.0, |place| (place + 1) as f32 / self.spine.len() as f32)
    }

    /// Whether the curve is root motion: it carries the body away by a fair part of its height.
    fn travels(&self, bone: usize, curve: &Curve<Vec3>) -> bool {
        let Some(hips) = self.body.hips().filter(|_| self.body.is_base(bone)) else { return false };
        let height = self.body.skeleton.bones()[hips].rest.translation;
        let ends = curve.values().first().zip(curve.values().last());
        ends.is_some_and(|(first, last)| (last - first).reject_from(height).length() > 0.25 * height.length())
    }

    fn rotations_of(&self, part: &Part, bone: usize) -> Option<Vec<Quat>> {
        let bones = self.body.skeleton.bones();
        let is_root = |bone| self.body.is_base(bone) && Some(bone) != self.body.hips();
        let own = |bone: usize| part.schedule.play(&part.tracks[bone]?.rotation, is_root(bone));
        let joins_another =
            bones[bone].parent.is_some_and(|parent| !part.selected[parent]) || self.spine.contains(&bone);
        if !(part.layer.is_in_model_space && part.selected[bone] && joins_another) {
            return own(bone);
        }
        // Carry the rotation up through its own clip's parents, and back down through the composite's. The root is
        // left out of both, so that the layer still turns with the character.
        let parents: Vec<usize> = self.body.skeleton.lineage(bone).skip(1).filter(|&above| !is_root(above)).collect();
        let or_rest = |values: Option<Vec<Quat>>, bone: usize| {
            values.unwrap_or_else(|| vec![bones[bone].rest.rotation; self.times.len()])
        };
        let ups = parents.iter().map(|&above| or_rest(own(above), above));
        let downs = parents
            .iter()
            .rev()
            .map(|&above| or_rest(self.rotations[above].clone(), above).into_iter().map(Quat::conjugate).collect());
        let mut rotations = or_rest(own(bone), bone);
        for step in ups.chain(downs) {
            rotations.iter_mut().zip(step).for_each(|(rotation, step)| *rotation = (step * *rotation).normalize());
        }
        Some(rotations)
    }

    fn keys<T: Offset + Default>(&self, values: &Option<Vec<T>>) -> Curve<T> {
        match values {
            None => Curve::default(),
            Some(values) if values.iter().all(|value| *value == values[0]) => Curve::constant(values[0]),
            Some(values) => self.times.iter().copied().zip(values.iter().copied()).collect(),
        }
    }
}
