//! The humanoid in a source, and its takes that are worth retargeting.

use std::sync::Arc;

use super::contents::Source;
use super::reference::Reference;
use super::rest::{self, RestOrigin};
use super::takes::{self, DroppedTake};
use super::{names, opening, postures};
use crate::{
    Analysis, BoneMap, Clip, Error, Mismatch, Options, Repair, Retargeted, Rig, Warning, analyse, compress, solve,
};

/// What is known of a source from outside its file.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub roles: Option<&'a BoneMap>,
    /// Gives the rest pose, whatever the source holds.
    pub reference: Option<&'a Reference>,
    /// Asked only if the source holds no rest pose. The first of the same rig gives it.
    pub neighbours: Option<&'a dyn Fn() -> Vec<Arc<Reference>>>,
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
    /// What was mended in the file as a whole. Each clip has its own too.
    pub repairs: Vec<Repair>,
    pub is_skinned: bool,
    /// Whether [`Hints::neighbours`] were asked for a rest pose.
    pub looked_at_neighbours: bool,
    reading_warnings: Vec<Warning>,
}

impl Performer {
    pub fn new(source: Source) -> Result<Self, Error> {
        Self::with_hints(source, Hints::default())
    }

    pub fn with_hints(source: Source, hints: Hints) -> Result<Self, Error> {
        takes::check_total_length(&source.takes, source.skeleton.bones().len())?;
        let chosen = hints.roles.cloned().unwrap_or_default();
        let humanoid = source.humanoid(&chosen)?;
        if let Some(pose) = source.bind_pose.as_ref().filter(|_| chosen.is_empty()) {
            let bound = source.skeleton.resting_in(pose).and_then(|bound| Rig::with_roles(bound, humanoid.clone()));
            bound.map_or(Ok(()), |rig| rig.check_is_biped())?;
        }
        let looked = std::cell::Cell::new(false);
        let neighbours = || hints.neighbours.inspect(|_| looked.set(true)).map(|find| find()).unwrap_or_default();
        let mut repairs = Vec::new();
        let (rig, rest_origin) = rest::choose(&source, &humanoid, hints.reference, neighbours, &mut repairs)?;
        let is_skinned = source.bind_pose.is_some();
        let (mut takes, mut dropped) = (Vec::new(), Vec::new());
        for mut take in source.takes {
            takes::key_defaults(&mut take, &source.skeleton, rig.skeleton());
            repairs.extend(opening::cut_t_pose(&mut take, &rig));
            match takes::why_drop(&take, &rig, is_skinned.then_some(&source.skeleton)) {
                Some(reason) => dropped.push(DroppedTake { name: take.name, reason }),
                None => takes.push(take),
            }
        }
        let (looked_at_neighbours, reading_warnings) = (looked.get(), source.warnings);
        Ok(Self { rig, rest_origin, takes, dropped, repairs, is_skinned, looked_at_neighbours, reading_warnings })
    }

    /// What was guessed, for the user to check.
    pub fn warnings(&self) -> Vec<Warning> {
        let inferred = (self.rest_origin == RestOrigin::Inferred).then_some(Warning::RestInferred);
        self.reading_warnings.iter().cloned().chain(self.rig.humanoid().warning()).chain(inferred).collect()
    }

    /// Whether this is a character to look at, and not a source of motion.
    pub fn is_only_a_model(&self) -> bool {
        self.is_skinned && self.takes.is_empty()
    }

    /// Each take's analysis, made as it is asked for. A single take is named after the file, and several after
    /// themselves. A `chosen_name` replaces the file's, or goes before the takes' names. It has no say in what loops.
    pub fn analyses<'a>(
        &'a self,
        file_stem: &str,
        chosen_name: &str,
        options: &'a Options,
    ) -> impl Iterator<Item = Result<Analysis, Error>> + use<'a> {
        let names = |chosen| names::clip_names(file_stem, self.takes.iter().map(|take| take.name.as_str()), chosen);
        self.takes.iter().zip(names("")).zip(names(chosen_name)).map(|((take, own_name), name)| {
            let mut analysis = analyse(&self.rig, take, &own_name, options)?;
            analysis.name = name;
            Ok(analysis)
        })
    }

    /// Every take on `target`, named as by [`Self::analyses`].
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
        let clip = |analysis: Result<Analysis, Error>| {
            let mut solution = solve(&analysis?, target, options)?;
            solution.warnings.splice(..0, self.warnings());
            compress(&solution, options)
        };
        self.analyses(file_stem, chosen_name, options).map(clip).collect()
    }
}

impl Reference {
    /// `name` is the file's, for reports.
    pub fn new(name: &str, source: Source, roles: &BoneMap) -> Result<Self, Error> {
        let performer = Performer::with_hints(source, Hints { roles: Some(roles), ..Hints::default() })?;
        if performer.rest_origin == RestOrigin::Inferred || !postures::stands_at_ease(&performer.rig) {
            return Err(Error::Mismatch(Mismatch::ReferenceNotAtRest { file: name.into() }));
        }
        Ok(Self { name: name.into(), skeleton: performer.rig.skeleton().clone() })
    }
}
