//! Whether clips that were made for one skeleton can play on another as they are.

use crate::Skeleton;

/// What a trip through a file leaves of equal rests: a share of all the bones' lengths, and radians.
const SAME_PLACE: f32 = 1e-3;
const SAME_TURN: f32 = 2e-3;
/// How far two builds of one layout may differ: in size and in their joints' places, as shares, and in radians.
const LIKE_SIZE: f32 = 0.15;
const LIKE_PLACE: f32 = 0.3;
const LIKE_TURN: f32 = 0.6;

/// How alike two skeletons are, going by the bones that have the same name in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Other names, other bone axes or another size.
    Different,
    /// One layout on two bodies. Local rotations carry over, although feet and hands land a little elsewhere.
    Compatible,
    Same,
}

impl Skeleton {
    /// How well clips made for `self` suit `other`. Bones that `other` merely lacks make no difference.
    pub fn likeness(&self, other: &Self) -> Likeness {
        let by_name: std::collections::HashMap<&str, &crate::Bone> =
            other.bones().iter().map(|bone| (bone.name.as_str(), bone)).collect();
        let pairs: Vec<_> =
            self.bones().iter().filter_map(|bone| Some((bone.rest, by_name.get(bone.name.as_str())?.rest))).collect();
        if pairs.is_empty() || 2 * pairs.len() < self.bones().len().min(other.bones().len()) {
            return Likeness::Different;
        }
        let size: f32 = pairs.iter().map(|(own, _)| own.translation.length()).sum();
        let other_size: f32 = pairs.iter().map(|(_, other)| other.translation.length()).sum();
        let shifted: f32 = pairs.iter().map(|(own, other)| own.translation.distance(other.translation)).sum();
        let turns =
            || pairs.iter().map(|(own, other)| 2.0 * (own.rotation * other.rotation.conjugate()).xyz().length());
        if shifted <= SAME_PLACE * size && turns().all(|turn| turn < SAME_TURN) {
            Likeness::Same
        } else if (other_size / size - 1.0).abs() < LIKE_SIZE
            && shifted < LIKE_PLACE * size
            && turns().all(|turn| turn < LIKE_TURN)
        {
            Likeness::Compatible
        } else {
            Likeness::Different
        }
    }
}
