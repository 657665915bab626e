//! From what a file holds to a humanoid with takes that are worth retargeting.

mod floor;
mod infer;
mod names;
mod reference;
mod rest;
mod takes;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use names::words;
pub use reference::Reference;
pub use rest::RestOrigin;
pub use takes::DroppedTake;

use crate::{BoneMap, Clip, Error, Humanoid, Options, Retargeted, Rig, Role, Skeleton, Transform, limits, retarget};

/// The contents of a motion file, in no particular format.
#[derive(Clone, Debug)]
pub struct Source {
    /// Every node of the file, resting in its default transform, which need not be a real rest pose.
    pub skeleton: Skeleton,
    /// The local transforms in which the skin was bound, if there is a skin.
    pub bind_pose: Option<Vec<Transform>>,
    pub takes: Vec<Clip>,
    /// The bones that the file itself gives roles, as VRM does.
    pub declared_roles: BTreeMap<Role, usize>,
}

/// What is known of a source from outside its file.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub roles: Option<&'a BoneMap>,
    /// Gives the rest pose, whatever the source holds.
    pub reference: Option<&'a Reference>,
    /// Asked only if the source holds no rest pose. The first that fits gives it.
    pub neighbours: Option<&'a dyn Fn() -> Vec<Arc<Reference>>>,
}

impl Source {
    /// Without a skin or declared roles.
    pub fn new(skeleton: Skeleton, takes: Vec<Clip>) -> Self {
        Self { skeleton, bind_pose: None, takes, declared_roles: BTreeMap::new() }
    }

    /// Detects roles on the most neutral pose: a T-pose take, else the bind pose, else the nodes' defaults. Those may be
    /// no pose at all, as in some BVH files, so the first frame is tried too.
    fn humanoid(&self, chosen: &BoneMap) -> Result<Humanoid, Error> {
        let find = |skeleton: &Skeleton| Humanoid::find(skeleton, &self.declared_roles, chosen);
        let in_rest_take = |take: &Clip| {
            let posed = self.skeleton.resting_in(&take.pose(&self.skeleton, 0.0)).ok()?;
            let humanoid = find(&posed).ok()?;
            Rig::with_roles(posed, humanoid.clone()).is_ok_and(|rig| rest::is_upright_rest(&rig)).then_some(humanoid)
        };
        let mut rest_takes =
            self.takes.iter().filter(|take| takes::is_named_as_rest(&take.name) && !take.tracks.is_empty());
        if let Some(humanoid) = rest_takes.find_map(in_rest_take) {
            return Ok(humanoid);
        }
        if let Some(bound) = self.bind_pose.as_ref().and_then(|pose| self.skeleton.resting_in(pose).ok()) {
            return find(&bound).or_else(|_| find(&self.skeleton));
        }
        let Some(take) = self.takes.iter().find(|take| !take.tracks.is_empty()) else { return find(&self.skeleton) };
        let opening = || find(&self.skeleton.resting_in(&take.pose(&self.skeleton, 0.0))?);
        match find(&self.skeleton) {
            Ok(found) if found.is_sure() => Ok(found),
            found => match opening() {
                Ok(other) if found.is_err() || other.is_sure() => Ok(other),
                _ => found,
            },
        }
    }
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
    /// Whether [`Hints::neighbours`] were asked for a rest pose.
    pub looked_at_neighbours: bool,
}

impl Performer {
    pub fn new(source: Source) -> Result<Self, Error> {
        Self::with_hints(source, Hints::default())
    }

    pub fn with_hints(source: Source, hints: Hints) -> Result<Self, Error> {
        limits::check_takes(&source.takes, source.skeleton.bones().len())?;
        let chosen = hints.roles.cloned().unwrap_or_default();
        let humanoid = source.humanoid(&chosen)?;
        if let Some(pose) = source.bind_pose.as_ref().filter(|_| chosen.is_empty()) {
            let bound = source.skeleton.resting_in(pose).and_then(|bound| Rig::with_roles(bound, humanoid.clone()));
            bound.map_or(Ok(()), |rig| rig.check_is_biped())?;
        }
        let looked = std::cell::Cell::new(false);
        let neighbours = || hints.neighbours.inspect(|_| looked.set(true)).map(|find| find()).unwrap_or_default();
        let (rig, rest_origin) = rest::choose(&source, &humanoid, hints.reference, neighbours)?;
        let is_skinned = source.bind_pose.is_some();
        let (mut takes, mut dropped) = (Vec::new(), Vec::new());
        for mut take in source.takes {
            takes::key_defaults(&mut take, &source.skeleton, rig.skeleton());
            takes::cut_opening_t_pose(&mut take, &rig);
            match takes::why_drop(&take, &rig, is_skinned.then_some(&source.skeleton)) {
                Some(reason) => dropped.push(DroppedTake { name: take.name, reason }),
                None => takes.push(take),
            }
        }
        Ok(Self { rig, rest_origin, takes, dropped, is_skinned, looked_at_neighbours: looked.get() })
    }

    /// What was guessed, for the user to check.
    pub fn warnings(&self) -> Vec<String> {
        let inferred = (self.rest_origin == RestOrigin::Inferred).then(|| {
            "it holds no rest pose, so one was worked out from the motion. For a truer posture, put the character's \
             model file beside it, or name that as the reference file"
                .to_owned()
        });
        self.rig.humanoid().warning().into_iter().chain(inferred).collect()
    }

    /// Whether this is a character to look at, and not a source of motion.
    pub fn is_only_a_model(&self) -> bool {
        self.is_skinned && self.takes.is_empty()
    }

    /// Every take on `target`. A single take is named after the file, and several after themselves.
    /// A `chosen_name` replaces the file's, and goes before the names of several takes. It has no say in what loops.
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
        let names = |chosen| names::clip_names(file_stem, self.takes.iter().map(|take| take.name.as_str()), chosen);
        let clip = |((take, own_name), name): ((&Clip, String), String)| {
            let mut retargeted = retarget(&self.rig, take, target, &own_name, options)?;
            retargeted.clip.name = name;
            retargeted.warnings.splice(..0, self.warnings());
            Ok(retargeted)
        };
        self.takes.iter().zip(names("")).zip(names(chosen_name)).map(clip).collect()
    }
}
