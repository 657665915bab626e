//! Figures whose arms end at the forearm.

use super::Words;
use crate::{Bone, Error, Role, Side, Skeleton, Transform};

/// Adds a bone at the end of each forearm, if no bone on that side is called a hand. It comes after all the others.
pub(crate) fn with_wrists(skeleton: Skeleton) -> Result<Skeleton, Error> {
    let bones = skeleton.bones();
    let words: Vec<Words> = bones.iter().map(|bone| Words::of(&bone.name)).collect();
    let has_hand =
        |side| words.iter().any(|it| it.side() == side && it.suits(Role::Hand(Side::Left)) && !it.is_helper());
    let handless = Side::BOTH.map(|side| Some(side).filter(|&side| !has_hand(Some(side))));
    if handless == [None; 2] {
        return Ok(skeleton);
    }
    let forearms = words.iter().enumerate().filter(|(bone, words)| {
        words.is_forearm() && handless.contains(&words.side()) && skeleton.children(*bone).count() == 0
    });
    // A forearm is about as long as the upper arm, and lies along the same one of its own axes.
    let wrists = forearms.map(|(forearm, _)| Bone {
        name: format!("{} wrist", bones[forearm].name),
        parent: Some(forearm),
        rest: Transform { translation: bones[forearm].rest.translation, ..Transform::IDENTITY },
    });
    Skeleton::new(bones.iter().cloned().chain(wrists).collect(), skeleton.placement())
}
