//! Which bone plays which part of a human body.

mod bone_map;
mod evidence;
mod families;
mod family;
mod naming;
mod shape;
mod unnamed;
mod wrists;

use std::collections::BTreeMap;

pub use bone_map::BoneMap;
pub use evidence::Evidence;
pub(crate) use naming::Words;
pub(crate) use wrists::with_wrists;

use self::shape::Figure;
use crate::{Deformity, Error, Role, Side, Skeleton, Warning};

/// Required roles that a rig may lack and still be of a family: one limb and the head.
const NEARLY_NAMED: usize = 4;

/// A skeleton's bones by role. Every required role is filled, and limbs hang together in the right order.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    family: &'static str,
    roles: BTreeMap<Role, (usize, Evidence)>,
}

impl Humanoid {
    /// Roles come from the user's `chosen`, then from those that the file `declared`, then from a family's names,
    /// and last from the shape of the rest pose. Whether they hang together is left to [`Self::check`].
    pub(crate) fn find(skeleton: &Skeleton, declared: &BTreeMap<Role, usize>, chosen: &BoneMap) -> Result<Self, Error> {
        let chosen = bone_map::look_up(skeleton, chosen)?;
        let figure = Figure::new(skeleton);
        let (family, named) = family::closest(skeleton);
        let corrected = |mut humanoid: Self| {
            humanoid.correct(&chosen);
            humanoid
        };
        let mut by_family = Self::of(family, &named, Evidence::Family);
        by_family.add_hands(skeleton);
        let by_family = corrected(by_family);
        let as_declared = corrected(Self::of("declared by the file", declared, Evidence::Declared));
        let mut humanoid = if by_family.missing().is_empty()
            && (declared.is_empty() || !as_declared.missing().is_empty())
        {
            by_family
        } else if as_declared.missing().is_empty() {
            as_declared
        } else {
            let by_shape = figure.without_controls().body().or_else(|_| figure.body());
            let by_shape = by_shape.map(|roles| corrected(Self { family: "none", roles }));
            // A rig that all but matches a family is better served by hearing what it lacks.
            let is_nearly_named = by_family.missing().len() <= NEARLY_NAMED;
            by_shape.map_err(|error| if is_nearly_named { Error::MissingRoles(by_family.missing()) } else { error })?
        };
        if !humanoid.missing().is_empty() {
            return Err(Error::MissingRoles(humanoid.missing()));
        }
        if humanoid.roles.iter().all(|(role, found)| !role.is_required() || found.1 == Evidence::Chosen) {
            humanoid.family = "your bone map";
        }
        humanoid.add_spine(skeleton);
        for side in Side::BOTH {
            humanoid.add_toes(&figure, side);
            humanoid.add_fingers(&figure, side);
        }
        humanoid.correct(&chosen);
        Ok(humanoid)
    }

    fn of(family: &'static str, roles: &BTreeMap<Role, usize>, evidence: Evidence) -> Self {
        Self { family, roles: roles.iter().map(|(&role, &bone)| (role, (bone, evidence))).collect() }
    }

    /// A bone that the user gave one role loses any other.
    fn correct(&mut self, chosen: &BTreeMap<Role, Option<usize>>) {
        self.roles.retain(|role, found| !chosen.contains_key(role) && !chosen.values().any(|&it| it == Some(found.0)));
        self.roles.extend(chosen.iter().filter_map(|(&role, &bone)| Some((role, (bone?, Evidence::Chosen)))));
    }

    /// The rig family whose names the skeleton has, or else how its roles are known.
    pub fn family(&self) -> &'static str {
        self.family
    }

    pub fn get(&self, role: Role) -> Option<usize> {
        self.roles.get(&role).map(|found| found.0)
    }

    /// None for a role without a bone.
    pub fn evidence(&self, role: Role) -> Option<Evidence> {
        self.roles.get(&role).map(|found| found.1)
    }

    /// Parents first.
    pub fn roles(&self) -> impl Iterator<Item = (Role, usize)> + '_ {
        self.roles.iter().map(|(&role, found)| (role, found.0))
    }

    /// What to tell the user if a required role rests on the skeleton's shape alone.
    pub fn warning(&self) -> Option<Warning> {
        let required = self.roles.iter().filter(|(role, _)| role.is_required());
        match required.map(|(_, found)| found.1).min()? {
            Evidence::Guess => Some(Warning::RolesGuessed),
            Evidence::Shape => Some(Warning::RolesFromShape),
            _ => None,
        }
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.roles.iter().all(|(role, found)| !role.is_required() || found.1 > Evidence::Guess)
    }

    /// The bone of a required role.
    pub fn bone(&self, role: Role) -> usize {
        self.roles[&role].0
    }

    /// The bone of `role`, or else of the nearest role above it.
    pub fn nearest(&self, role: Role) -> usize {
        let found = std::iter::successors(Some(role), |role| role.parent()).find_map(|role| self.get(role));
        found.expect("the hips are required")
    }

    pub(crate) fn role_of(&self, bone: usize) -> Option<Role> {
        self.roles().find(|found| found.1 == bone).map(|found| found.0)
    }

    pub(crate) fn mirrored(&self) -> Self {
        Self { roles: self.roles.iter().map(|(role, &found)| (role.mirrored(), found)).collect(), ..*self }
    }

    /// For the same bones in another order.
    pub(crate) fn reordered(&self, places: &[usize]) -> Self {
        Self { roles: self.roles.iter().map(|(&role, found)| (role, (places[found.0], found.1))).collect(), ..*self }
    }

    fn missing(&self) -> Vec<Role> {
        Role::all().filter(|&role| role.is_required() && self.get(role).is_none()).collect()
    }

    /// Each role whose bone does not hang from the bone of the role above it, with those two bones.
    pub(crate) fn loose<'a>(&'a self, skeleton: &'a Skeleton) -> impl Iterator<Item = (Role, [usize; 2])> + 'a {
        let pairs = self.roles().filter_map(|(role, bone)| Some((role, [bone, self.nearest(role.parent()?)])));
        pairs.filter(|&(_, [bone, above])| !skeleton.is_below(bone, above))
    }

    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<(), Error> {
        let Some((role, bones)) = self.loose(skeleton).next() else { return Ok(()) };
        let [bone, parent] = bones.map(|bone| skeleton.bones()[bone].name.clone());
        Err(Error::Misshapen(Deformity::Detached { role, bone, parent }))
    }
}
