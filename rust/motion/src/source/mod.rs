//! From what a file holds to a humanoid with takes that are worth retargeting.

mod names;
mod rest;
mod takes;

pub(crate) use names::words;
pub use rest::RestOrigin;
pub use takes::DroppedTake;

use crate::{Clip, Error, Humanoid, Options, Retargeted, Rig, Skeleton, Transform, retarget};

/// The contents of a motion file, in no particular format.
#[derive(Clone, Debug)]
pub struct Source {
    /// Every node of the file, resting in its default transform, which need not be a real rest pose.
    pub skeleton: Skeleton,
    /// The local transforms in which the skin was bound, if there is a skin.
    pub bind_pose: Option<Vec<Transform>>,
    pub takes: Vec<Clip>,
}

/// The humanoid of a [`Source`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Performer {
    pub rig: Rig,
    pub rest_origin: RestOrigin,
    /// Empty if the file was exported without motion.
    pub takes: Vec<Clip>,
    pub dropped: Vec<DroppedTake>,
    pub is_skinned: bool,
}

impl Performer {
    pub fn new(source: Source) -> Result<Self, Error> {
        let humanoid = Humanoid::find(&source.skeleton)?;
        let (rig, rest_origin) = rest::choose(&source, &humanoid)?;
        let is_skinned = source.bind_pose.is_some();
        let (mut takes, mut dropped) = (Vec::new(), Vec::new());
        for mut take in source.takes {
            takes::key_defaults(&mut take, &source.skeleton, rig.skeleton());
            match takes::why_drop(&take, &rig, is_skinned.then_some(&source.skeleton)) {
                Some(reason) => dropped.push(DroppedTake { name: take.name, reason }),
                None => takes.push(take),
            }
        }
        Ok(Self { rig, rest_origin, takes, dropped, is_skinned })
    }

    /// Whether this is a character to look at, and not a source of motion.
    pub fn is_only_a_model(&self) -> bool {
        self.is_skinned && self.takes.is_empty()
    }

    /// Every take on `target`. A single take is named after the file, and several after themselves.
    /// A `chosen_name` replaces the file's, and goes before the names of several takes.
    pub fn clips(
        &self,
        target: &Rig,
        file_stem: &str,
        chosen_name: &str,
        options: &Options,
    ) -> Result<Vec<Retargeted>, Error> {
        if self.takes.is_empty() {
            return Err(Error::NoMotion);
        }
        let names = names::clip_names(file_stem, self.takes.iter().map(|take| take.name.as_str()), chosen_name);
        self.takes.iter().zip(names).map(|(take, name)| retarget(&self.rig, take, target, &name, options)).collect()
    }
}
