//! Matching a skeleton's names against the families' tables.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use super::families::{FAMILIES, Family};
use crate::Skeleton;
use crate::names::plain;
use crate::{Finger, Role, Side};

/// A control rig may repeat the names under a prefix of its own, so a few are tried.
const MOST_PREFIXES: usize = 8;

/// A family, spelt out in [`plain`] names.
struct Table {
    family: &'static str,
    names: BTreeMap<Role, String>,
}

static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| FAMILIES.iter().map(Table::new).collect());

impl Table {
    fn new(family: &Family) -> Self {
        let trunk = [Role::Hips, Role::Neck, Role::Head].into_iter().zip(family.trunk.map(plain));
        let mut names: BTreeMap<Role, String> = trunk.collect();
        for (side, mark) in Side::BOTH.into_iter().zip(family.sides) {
            names.extend(Role::limbs(side).into_iter().zip(family.limbs.map(|name| plain(&name.replace('*', mark)))));
            for (finger, name) in Finger::ALL.into_iter().zip(family.fingers) {
                for (at, segment) in (0..).zip(family.segments[usize::from(finger != Finger::Thumb)]) {
                    names.insert(Role::Finger(side, finger, at), plain(&name.replace('*', mark).replace('#', segment)));
                }
            }
        }
        names.retain(|_, name| !name.is_empty());
        Self { family: family.name, names }
    }

    fn roles(&self, bones: &HashMap<&str, usize>, in_order: &[String]) -> BTreeMap<Role, usize> {
        let under = |prefix: &str| -> BTreeMap<Role, usize> {
            let bone = |name: &str| bones.get([prefix, name].concat().as_str()).copied();
            self.names.iter().filter_map(|(role, name)| Some((*role, bone(name)?))).collect()
        };
        let forearm = &self.names[&Role::LowerArm(Side::Left)];
        let prefixes = in_order.iter().filter_map(|name| name.strip_suffix(forearm)).take(MOST_PREFIXES);
        let candidates: Vec<_> = prefixes.chain([""]).map(under).collect();
        candidates.into_iter().rev().max_by_key(BTreeMap::len).unwrap_or_default()
    }
}

/// The family that names the most bones of `skeleton`, and the roles that it gives them.
pub(super) fn closest(skeleton: &Skeleton) -> (&'static str, BTreeMap<Role, usize>) {
    let names: Vec<String> = skeleton.bones().iter().map(|bone| plain(&bone.name)).collect();
    // Of two nodes with one name, such as a head bone and a head mesh, the deeper is the bone.
    let mut by_depth: Vec<usize> = (0..names.len()).collect();
    by_depth.sort_by_cached_key(|&bone| (skeleton.lineage(bone).count(), std::cmp::Reverse(bone)));
    let bones = by_depth.into_iter().map(|bone| (names[bone].as_str(), bone)).collect();
    let matches = TABLES.iter().rev().map(|table| (table.family, table.roles(&bones, &names)));
    let required = |roles: &BTreeMap<Role, usize>| roles.keys().filter(|role| role.is_required()).count();
    matches.max_by_key(|(_, roles)| (required(roles), roles.len())).expect("there are families")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bone, Transform};

    #[test]
    fn each_family_is_found_from_its_own_names_under_a_prefix() {
        for table in TABLES.iter() {
            let bone = |name| Bone { name: format!("Hero_{name}"), parent: None, rest: Transform::IDENTITY };
            let skeleton = Skeleton::new(table.names.values().map(bone).collect(), Transform::IDENTITY).unwrap();
            assert_eq!(closest(&skeleton), (table.family, table.names.keys().copied().zip(0..).collect()));
            assert!(Role::all().all(|role| !role.is_required() || table.names.contains_key(&role)), "{}", table.family);
        }
    }
}
