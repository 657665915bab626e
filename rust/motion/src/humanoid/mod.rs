//! Which bone plays which part of a human body.

mod family;
mod role;

use std::collections::BTreeMap;

pub use role::{Finger, Role, Side};

use crate::{Error, Skeleton};

/// A skeleton's bones by role. Every required role is filled, and limbs hang together in the right order.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    family: &'static str,
    roles: BTreeMap<Role, usize>,
}

impl Humanoid {
    pub fn find(skeleton: &Skeleton) -> Result<Self, Error> {
        let (family, mut roles) = family::closest(skeleton);
        add_spine(skeleton, &mut roles);
        let humanoid = Self { family: family.name, roles };
        humanoid.check(skeleton)?;
        Ok(humanoid)
    }

    pub fn family(&self) -> &'static str {
        self.family
    }

    pub fn get(&self, role: Role) -> Option<usize> {
        self.roles.get(&role).copied()
    }

    /// Parents first.
    pub fn roles(&self) -> impl Iterator<Item = (Role, usize)> + '_ {
        self.roles.iter().map(|(&role, &bone)| (role, bone))
    }

    /// The bone of a required role.
    pub(crate) fn bone(&self, role: Role) -> usize {
        self.roles[&role]
    }

    /// The bone of `role`, or else of the nearest role above it.
    pub(crate) fn nearest(&self, role: Role) -> usize {
        let found = std::iter::successors(Some(role), |role| role.parent()).find_map(|role| self.get(role));
        found.expect("the hips are required")
    }

    pub(crate) fn mirrored(&self) -> Self {
        Self { roles: self.roles().map(|(role, bone)| (role.mirrored(), bone)).collect(), ..self.clone() }
    }

    fn check(&self, skeleton: &Skeleton) -> Result<(), Error> {
        let missing: Vec<Role> = Role::all().filter(|&role| role.is_required() && self.get(role).is_none()).collect();
        if !missing.is_empty() {
            return Err(Error::MissingRoles(missing));
        }
        for (role, bone) in self.roles() {
            let Some(above) = role.parent().map(|parent| self.nearest(parent)) else { continue };
            if !skeleton.is_below(bone, above) {
                let [name, parent] = [bone, above].map(|bone| &skeleton.bones()[bone].name);
                return Err(Error::Misshapen(format!("its {role}, \"{name}\", does not hang from \"{parent}\"")));
            }
        }
        Ok(())
    }
}

/// Names the first, middle and last of the bones that lead from the hips to the neck and the arms.
fn add_spine(skeleton: &Skeleton, roles: &mut BTreeMap<Role, usize>) {
    let (Some(&hips), Some(&top)) = (roles.get(&Role::Hips), roles.get(&Role::Neck).or(roles.get(&Role::Head))) else {
        return;
    };
    let mut chain = skeleton.between(hips, top);
    chain.retain(|&bone| roles.get(&Role::UpperArm(Side::Left)).is_none_or(|&arm| skeleton.is_below(arm, bone)));
    if chain.len() > 3 {
        chain = vec![chain[0], chain[chain.len() / 2], chain[chain.len() - 1]];
    }
    roles.extend([Role::Spine, Role::Chest, Role::UpperChest].into_iter().zip(chain));
}
