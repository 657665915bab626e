//! Roles as a user gives them.

use std::collections::BTreeMap;

use crate::names::plain;
use crate::{Error, Mismatch, Role, Skeleton};

/// Bones' names by role, as a user gives them. An empty name leaves that role without a bone.
pub type BoneMap = BTreeMap<Role, String>;

/// A name may be spelt as the file has it, or as Godot does.
pub(super) fn look_up(skeleton: &Skeleton, chosen: &BoneMap) -> Result<BTreeMap<Role, Option<usize>>, Error> {
    let mut bones = BTreeMap::new();
    for (&role, name) in chosen {
        let bone = skeleton.find_loosely(name).filter(|_| !name.is_empty());
        if bone.is_none() && !name.is_empty() {
            return Err(Error::Mismatch(Mismatch::UnknownBone { role, bone: name.clone() }));
        }
        if let Some((&first, _)) = bones.iter().find(|(_, other)| bone.is_some() && **other == bone) {
            return Err(Error::Mismatch(Mismatch::TwoRoles { first, second: role, bone: name.clone() }));
        }
        bones.insert(role, bone);
    }
    Ok(bones)
}

impl std::str::FromStr for Role {
    type Err = Error;

    /// In any case, with or without spaces and underscores.
    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = plain(name);
        Self::all()
            .find(|role| role.to_string().eq_ignore_ascii_case(&wanted))
            .ok_or_else(|| Error::Mismatch(Mismatch::UnknownRole(name.into())))
    }
}
