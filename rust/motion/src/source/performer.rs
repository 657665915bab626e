//! The humanoid in a source, and its takes that are worth retargeting.

use std::sync::Arc;

use super::contents::Source;
use super::reference::Reference;
use super::rest::{self, RestOrigin};
use super::takes::{self, DropReason, DroppedTake};
use super::{figures, names, opening, postures};
use crate::{BoneMap, Clip, Error, Humanoid, Mismatch, Repair, Rig, Skin, Warning};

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
    /// The file's other humanoids that move.
    pub others: Vec<Self>,
    reading_warnings: Vec<Warning>,
}

impl Performer {
    pub fn new(source: Source) -> Result<Self, Error> {
        Self::with_hints(source, Hints::default())
    }

    pub fn with_hints(source: Source, hints: Hints) -> Result<Self, Error> {
        takes::check_total_length(&source.takes, source.skeleton.bones().len())?;
        let (source, chosen) = (source.with_wrists()?, hints.roles.cloned().unwrap_or_default());
        let humanoid = source.humanoid(&chosen)?;
        let mut figures = figures::split(&source, &humanoid).into_iter();
        let Some(first) = figures.next() else { return Self::of_figure(source, humanoid, hints) };

        let alone = |source: Source, hints: Hints| {
            let humanoid = source.humanoid(hints.roles.unwrap_or(&BoneMap::new()))?;
            Self::of_figure(source, humanoid, hints)
        };
        let mut first = alone(first, hints)?;
        // The user's roles and reference file speak of one rig.
        let hints = Hints { roles: None, reference: None, ..hints };
        let mut refusals = Vec::new();
        let others = figures.filter_map(|figure| alone(figure, hints).map_err(|cause| refusals.push(cause)).ok());
        let mut others: Vec<Self> = others.filter(|other| !other.takes.is_empty()).collect();
        if first.takes.is_empty() && !others.is_empty() {
            first = others.remove(0);
        }
        first.reading_warnings.extend(refusals.into_iter().map(|cause| Warning::FigureRefused(cause.into())));
        first.looked_at_neighbours |= others.iter().any(|other| other.looked_at_neighbours);
        Ok(Self { others, ..first })
    }

    fn of_figure(source: Source, humanoid: Humanoid, hints: Hints) -> Result<Self, Error> {
        if let Some(pose) = source.bind_pose.as_ref().filter(|_| hints.roles.is_none_or(BoneMap::is_empty)) {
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
        let rig = if takes.is_empty() { rig } else { rig.with_skin(&source.skin) };
        let (looked_at_neighbours, others, reading_warnings) = (looked.get(), Vec::new(), source.warnings);
        Ok(Self {
            rig,
            rest_origin,
            takes,
            dropped,
            repairs,
            is_skinned,
            looked_at_neighbours,
            others,
            reading_warnings,
        })
    }

    /// What was guessed, for the user to check.
    pub fn warnings(&self) -> Vec<Warning> {
        let inferred = (self.rest_origin == RestOrigin::Inferred).then_some(Warning::RestInferred);
        self.reading_warnings.iter().cloned().chain(self.rig.humanoid().warning()).chain(inferred).collect()
    }

    /// Whether this is a character or a skeleton on its own, and not an export that was meant to hold motion.
    pub fn is_only_a_model(&self) -> bool {
        let has_placeholder = self.dropped.iter().any(|take| take.reason == DropReason::Placeholder);
        self.takes.is_empty() && (self.is_skinned || !has_placeholder)
    }

    /// The takes of this figure and then of the others, with the names of their clips.
    ///
    /// A single take is named after the file, and several after themselves. A `chosen_name` replaces the file's, or
    /// goes before the takes' names. Those of the second figure end in `_Actor2`, and so on.
    pub fn named_takes(&self, file_stem: &str, chosen_name: &str) -> Vec<NamedTake<'_>> {
        let figures = std::iter::once(self).chain(&self.others).zip(1..);
        let takes = figures.flat_map(|(performer, number)| {
            let names =
                names::clip_names(file_stem, performer.takes.iter().map(|take| take.name.as_str()), chosen_name);
            performer.takes.iter().zip(names).map(move |(take, name)| NamedTake {
                name: if number == 1 { name } else { format!("{name}_Actor{number}") },
                performer,
                take,
            })
        });
        takes.collect()
    }
}

/// A take, whose it is, and the name of its clip.
pub struct NamedTake<'a> {
    pub name: String,
    pub performer: &'a Performer,
    pub take: &'a Clip,
}

impl Reference {
    /// `name` is the file's, for reports.
    pub fn new(name: &str, source: Source, roles: &BoneMap) -> Result<Self, Error> {
        let source = Source { skin: Skin::default(), ..source };
        let performer = Performer::with_hints(source, Hints { roles: Some(roles), ..Hints::default() })?;
        if performer.rest_origin == RestOrigin::Inferred || !postures::stands_at_ease(&performer.rig) {
            return Err(Error::Mismatch(Mismatch::ReferenceNotAtRest { file: name.into() }));
        }
        Ok(Self { name: name.into(), skeleton: performer.rig.skeleton().clone() })
    }
}
