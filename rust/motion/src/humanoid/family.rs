//! Rig families: tables from bone names to roles.

use std::collections::{BTreeMap, HashMap};

use super::{Finger, Role, Side};
use crate::Skeleton;

/// Names are compared as [`plain`] text, under any prefix that the bones share. `*` stands for the side.
/// The spine needs no names: it is whatever lies between the hips and the neck.
pub(super) struct Family {
    pub name: &'static str,
    sides: [&'static str; 2],
    /// Hips, neck and head.
    trunk: [&'static str; 3],
    /// In the order of [`Role::limbs`].
    limbs: [&'static str; 8],
    /// Thumb to little finger. `#` stands for the segment, from 1.
    fingers: [&'static str; 5],
}

#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    Family {
        name: "Mixamo",
        sides: ["Left", "Right"],
        trunk: ["Hips", "Neck", "Head"],
        limbs: ["*Shoulder", "*Arm", "*ForeArm", "*Hand", "*UpLeg", "*Leg", "*Foot", "*ToeBase"],
        fingers: ["*HandThumb#", "*HandIndex#", "*HandMiddle#", "*HandRing#", "*HandPinky#"],
    },
    Family {
        name: "Reallusion",
        sides: ["L", "R"],
        trunk: ["Hip", "NeckTwist01", "Head"],
        limbs: ["*_Clavicle", "*_Upperarm", "*_Forearm", "*_Hand", "*_Thigh", "*_Calf", "*_Foot", "*_ToeBase"],
        fingers: ["*_Thumb#", "*_Index#", "*_Mid#", "*_Ring#", "*_Pinky#"],
    },
    Family {
        name: "Kevin Iglesias",
        sides: ["L", "R"],
        trunk: ["B-hips", "B-neck", "B-head"],
        limbs: ["B-shoulder_*", "B-upper_arm_*", "B-forearm_*", "B-hand_*", "B-thigh_*", "B-shin_*", "B-foot_*", "B-toe_*"],
        fingers: ["B-thumb_0#_*", "B-f_index_0#_*", "B-f_middle_0#_*", "B-f_ring_0#_*", "B-f_pinky_0#_*"],
    },
    Family {
        name: "Kevin Iglesias",
        sides: ["L", "R"],
        trunk: ["B-hips", "B-neck", "B-head"],
        limbs: ["B-shoulder.*", "B-upperArm.*", "B-forearm.*", "B-hand.*", "B-thigh.*", "B-shin.*", "B-foot.*", "B-toe.*"],
        fingers: ["B-thumb0#.*", "B-indexFinger0#.*", "B-middleFinger0#.*", "B-ringFinger0#.*", "B-pinky0#.*"],
    },
    Family {
        name: "Godot, Unity or VRM humanoid",
        sides: ["Left", "Right"],
        trunk: ["Hips", "Neck", "Head"],
        limbs: ["*Shoulder", "*UpperArm", "*LowerArm", "*Hand", "*UpperLeg", "*LowerLeg", "*Foot", "*Toes"],
        fingers: ["*Thumb#", "*Index#", "*Middle#", "*Ring#", "*Little#"],
    },
    Family {
        name: "Unreal or Quaternius",
        sides: ["l", "r"],
        trunk: ["pelvis", "neck_01", "head"],
        limbs: ["clavicle_*", "upperarm_*", "lowerarm_*", "hand_*", "thigh_*", "calf_*", "foot_*", "ball_*"],
        fingers: ["thumb_0#_*", "index_0#_*", "middle_0#_*", "ring_0#_*", "pinky_0#_*"],
    },
];

/// Lower-case letters and digits, without a namespace. Exporters and Godot disagree on everything else.
pub(super) fn plain(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Family {
    fn names(&self) -> Vec<(Role, String)> {
        let mut names: Vec<_> = [Role::Hips, Role::Neck, Role::Head].into_iter().zip(self.trunk.map(plain)).collect();
        for (side, mark) in Side::BOTH.into_iter().zip(self.sides) {
            names.extend(Role::limbs(side).into_iter().zip(self.limbs.map(|name| plain(&name.replace('*', mark)))));
            for (finger, name) in Finger::ALL.into_iter().zip(self.fingers) {
                let segment = |at: u8| plain(&name.replace('*', mark).replace('#', &(at + 1).to_string()));
                names.extend((0..3).map(|at| (Role::Finger(side, finger, at), segment(at))));
            }
        }
        names
    }

    fn roles(&self, bones: &HashMap<&str, usize>, in_order: &[String]) -> BTreeMap<Role, usize> {
        let names = self.names();
        let under = |prefix: &str| -> BTreeMap<Role, usize> {
            names
                .iter()
                .filter_map(|(role, name)| Some((*role, *bones.get(format!("{prefix}{name}").as_str())?)))
                .collect()
        };
        // A control rig may repeat the names under a prefix of its own, so a few candidates are tried.
        let forearm = plain(&self.limbs[2].replace('*', self.sides[0]));
        let prefixes = in_order.iter().filter_map(|name| name.strip_suffix(&forearm)).take(8);
        let candidates: Vec<_> = prefixes.chain([""]).map(under).collect();
        candidates.into_iter().rev().max_by_key(BTreeMap::len).unwrap_or_default()
    }
}

/// The family that names the most bones of `skeleton`, and the roles that it gives them.
pub(super) fn closest(skeleton: &Skeleton) -> (&'static Family, BTreeMap<Role, usize>) {
    let names: Vec<String> = skeleton.bones().iter().map(|bone| plain(&bone.name)).collect();
    // Of two nodes with one name, such as a head bone and a head mesh, the deeper is the bone.
    let mut by_depth: Vec<usize> = (0..names.len()).collect();
    by_depth.sort_by_cached_key(|&bone| (skeleton.lineage(bone).count(), std::cmp::Reverse(bone)));
    let bones = by_depth.into_iter().map(|bone| (names[bone].as_str(), bone)).collect();
    let matches = FAMILIES.iter().rev().map(|family| (family, family.roles(&bones, &names)));
    let required = |roles: &BTreeMap<Role, usize>| roles.keys().filter(|role| role.is_required()).count();
    matches.max_by_key(|(_, roles)| (required(roles), roles.len())).expect("there are families")
}
