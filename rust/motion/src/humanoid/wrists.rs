//! Figures whose arms end at the forearm.

use super::Words;
use crate::{Bone, Error, Role, Side, Skeleton, Transform};

/// Adds a bone at the end of each forearm, if no bone is called a hand. It comes after all the others.
pub(crate) fn with_wrists(skeleton: Skeleton) -> Result<Skeleton, Error> {
    let bones = skeleton.bones();
    let words = bones.iter().map(|bone| Words::of(&bone.name));
    if words.clone().any(|words| words.suits(Role::Hand(Side::Left)) && !words.is_helper()) {
        return Ok(skeleton);
    }
    let forearms =
        words.enumerate().filter(|(bone, words)| words.is_forearm() && skeleton.children(*bone).count() == 0);
    // A forearm is about as long as the upper arm, and lies along the same one of its own axes.
    let wrists = forearms.map(|(forearm, _)| Bone {
        name: format!("{} wrist", bones[forearm].name),
        parent: Some(forearm),
        rest: Transform { translation: bones[forearm].rest.translation, ..Transform::IDENTITY },
    });
    Skeleton::new(bones.iter().cloned().chain(wrists).collect(), skeleton.placement())
}
