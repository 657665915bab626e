//! Whether clips that were made for one skeleton can play on another as they are.

use crate::Skeleton;

/// How alike two skeletons are, going by the bones that have the same name in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Other names, other bone axes or another size.
    Different,
    /// One layout on two builds. Local rotations carry over, although feet and hands land a little elsewhere.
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
        if shifted <= 1e-3 * size && turns().all(|turn| turn < 2e-3) {
            Likeness::Same
        } else if (other_size / size - 1.0).abs() < 0.15 && shifted < 0.3 * size && turns().all(|turn| turn < 0.6) {
            Likeness::Compatible
        } else {
            Likeness::Different
        }
    }
}
