//! What a bone's name hints at, in any rig's spelling.

use crate::names::without_namespace;
use crate::{Finger, Role, Side};

/// A name's words, in lower case. Digits, marks and a change of case part them.
#[derive(Clone)]
pub(crate) struct Words(Vec<String>);

impl Words {
    pub(crate) fn of(name: &str) -> Self {
        let letters: Vec<char> = without_namespace(name).chars().collect();
        let mut spaced = String::new();
        for (at, &letter) in letters.iter().enumerate() {
            let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
            if !letter.is_alphabetic() || (letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)))
            {
                spaced.push(' ');
            }
            spaced.extend(letter.to_lowercase().filter(|_| letter.is_alphabetic()));
        }
        Self(spaced.split_whitespace().map(String::from).collect())
    }

    fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    fn has_part(&self, parts: &[&str]) -> bool {
        self.0.iter().any(|word| parts.iter().any(|part| word.starts_with(part) || word.ends_with(part)))
    }

    pub(super) fn side(&self) -> Option<Side> {
        let is_left = self.has(&["l", "lf"]) || self.has_part(&["left", "左"]);
        let is_right = self.has(&["r", "rt"]) || self.has_part(&["right", "右"]);
        (is_left != is_right).then_some(if is_left { Side::Left } else { Side::Right })
    }

    pub(crate) fn is_twist(&self) -> bool {
        self.has_part(&["twist", "roll", "捩"])
    }

    pub(super) fn is_forearm(&self) -> bool {
        let is_named =
            self.has_part(&["forearm", "elbow"]) || self.has_part(&["fore", "lower"]) && self.has_part(&["arm"]);
        is_named && self.side().is_some() && !self.is_twist() && !self.is_helper()
    }

    /// Part of a rig by which the animator moves the body.
    pub(super) fn is_control(&self) -> bool {
        self.has(&["ik", "fk", "mch", "org", "ctl", "pole", "target"]) || self.has_part(&["ctrl", "control"])
    }

    /// A control, a socket or the tip of a chain: no joint of the body.
    pub(crate) fn is_helper(&self) -> bool {
        self.is_control()
            || self.has(&["end", "tip", "nub", "top", "site", "leaf"])
            || self.has_part(&["slot", "socket", "weapon", "prop", "attach", "hair", "cape"])
    }

    /// Something that is worn or held.
    pub(crate) fn is_loose(&self) -> bool {
        self.has(&["hat", "bow", "gun", "wing", "wings", "coat", "robe"])
            || self.has_part(&["cape", "cloak", "scarf", "skirt", "hair", "braid", "tail", "髪", "スカート"])
            || self.has_part(&["slot", "socket", "weapon", "prop", "attach", "sword", "shield", "quiver"])
    }

    /// Whether some rig uses such a name for `role`. Many names suit two roles, as a "shoulder" or a "leg" does.
    pub(super) fn suits(&self, role: Role) -> bool {
        let parts: &[&str] = match role {
            Role::Hips => &["hip", "pelvis", "腰", "下半身"],
            Role::Spine | Role::Chest | Role::UpperChest => &["spine", "chest", "torso", "abdomen", "waist", "上半身"],
            Role::Neck => &["neck", "首"],
            Role::Head => &["head", "頭"],
            Role::Shoulder(_) => &["shoulder", "clav", "collar", "肩"],
            Role::UpperArm(_) if self.suits(Role::LowerArm(Side::Left)) => &[],
            Role::UpperArm(_) => &["arm", "shoulder", "shldr", "humerus", "bicep", "腕"],
            Role::LowerArm(_) => &["fore", "lower", "elbow", "radius", "ひじ"],
            Role::Hand(_) if self.finger().is_some() => &[],
            Role::Hand(_) => &["hand", "wrist", "手首"],
            Role::UpperLeg(_) => &["thigh", "leg", "hip", "femur", "足"],
            Role::LowerLeg(_) => &["shin", "calf", "knee", "leg", "tibia", "ひざ"],
            Role::Foot(_) => &["foot", "ankle", "足首"],
            Role::Toes(_) => &["toe", "ball", "foot", "つま先"],
            Role::Finger(_, finger, _) => return self.finger() == Some(finger),
        };
        self.has_part(parts)
    }

    pub(super) fn finger(&self) -> Option<Finger> {
        let names: [&[&str]; 5] = [
            &["thumb", "親指"],
            &["index", "point", "pointer", "人指"],
            &["middle", "mid", "中指"],
            &["ring", "薬指"],
            &["little", "pinky", "pinkie", "pink", "small", "小指"],
        ];
        Finger::ALL.into_iter().zip(names).find(|(_, names)| self.has(names)).map(|found| found.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_read_in_any_spelling() {
        for name in ["lShldr", "LThumb", "Bip001 L Calf", "hand.l", "Left knee", "rig:LEFTARM", "arm2_L", "左腕"] {
            assert_eq!(Words::of(name).side(), Some(Side::Left), "{name}");
        }
        for name in ["Leg", "R:Root", "Bone001", "LowerBack"] {
            assert_eq!(Words::of(name).side(), None, "{name}");
        }
    }
}
