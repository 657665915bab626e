//! What a blend shape's name means, whether ARKit, Character Creator, VRM, VRoid or VRChat spelt it.

use crate::Side;

/// Each row is one meaning. Its spellings are words in alphabetical order, without the sides.
const SYNONYMS: &[&[&str]] = &[
    &["blink eye", "blink", "close eye"],
    &["aa", "a", "ah", "a mth", "aa v", "open v"],
    &["ih", "i", "i mth", "ih v"],
    &["ou", "u", "mth u", "ou v", "oo w", "o tight v"],
    &["ee", "e", "e mth", "e v", "v wide"],
    &["oh", "o", "mth o", "oh v"],
    &["happy", "joy", "all joy"],
    &["angry", "all angry"],
    &["sad", "sorrow", "all sorrow"],
    &["relaxed", "fun", "all fun"],
    &["surprised", "all surprised"],
    &["brow down", "brow drop"],
    &["brow inner up", "brow inner raise"],
    &["brow outer up", "brow outer raise"],
    &["cheek squint", "cheek raise"],
    &["lower mouth roll", "in lower mouth roll"],
    &["mouth roll upper", "in mouth roll upper"],
];

/// In lower case, with `left` and `right` spelt out.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ShapeName {
    words: Vec<String>,
    meaning: String,
    side: Option<Side>,
}

impl ShapeName {
    pub(super) fn new(name: &str) -> Self {
        // Maya puts the deformer's name in front. Blender's `.L` and `.001` are no names.
        let own = name.split_once('.').map(|(_, own)| own).filter(|own| own.matches(char::is_alphabetic).count() > 1);
        let spelt_out = |word: String| match word.as_str() {
            "l" => "left".into(),
            "r" => "right".into(),
            _ => word,
        };
        Self::of_words(split(own.unwrap_or(name)).map(spelt_out).collect())
    }

    fn of_words(words: Vec<String>) -> Self {
        let sides: Vec<Side> = words.iter().filter_map(|word| side_named(word)).collect();
        // VRoid begins each name with `Fcl`, and Character Creator numbers its ARKit shapes, as in `A01`.
        let is_label = |word: &str| word == "fcl" || (word.len() == 3 && word.matches(char::is_numeric).count() == 2);
        let meant = words.iter().skip(usize::from(words.len() > 1 && is_label(&words[0])));
        let mut stem: Vec<&str> = meant.map(String::as_str).filter(|word| side_named(word).is_none()).collect();
        if let [eye, way] = sides[..] {
            stem.push(if eye == way { "out" } else { "in" });
        }
        stem.sort_unstable();
        let stem = stem.join(" ");
        let meaning = SYNONYMS.iter().find(|row| row.contains(&stem.as_str())).map_or(stem, |row| row[0].into());
        Self { side: sides.first().copied(), meaning, words }
    }

    pub(super) fn mirrored(self) -> Self {
        let other = |word: String| match side_named(&word) {
            Some(Side::Left) => "right".into(),
            Some(Side::Right) => "left".into(),
            None => word,
        };
        Self::of_words(self.words.into_iter().map(other).collect())
    }

    /// The shapes that stand for this one, and the share of its weight that each gets. One for both eyes drives a pair,
    /// and each of a pair drives half of one for both.
    pub(super) fn places_among<'a>(&self, shapes: &[(&'a str, Self)]) -> Vec<(&'a str, f32)> {
        let first = |is_it: &dyn Fn(&Self) -> bool| shapes.iter().find(|(_, shape)| is_it(shape)).map(|it| it.0);
        let on = |side| first(&|shape| shape.meaning == self.meaning && shape.side == side);
        match first(&|shape| shape.words == self.words).or_else(|| on(self.side)) {
            Some(same) => vec![(same, 1.0)],
            None if self.side.is_some() => on(None).map(|both| (both, 0.5)).into_iter().collect(),
            None => Side::BOTH.into_iter().filter_map(|side| Some((on(Some(side))?, 1.0))).collect(),
        }
    }
}

fn side_named(word: &str) -> Option<Side> {
    Side::BOTH.into_iter().zip(["left", "right"]).find(|(_, name)| *name == word).map(|(side, _)| side)
}

/// At marks, and where a capital follows a small letter.
fn split(name: &str) -> impl Iterator<Item = String> {
    crate::names::words(name).into_iter().flat_map(|word| {
        let letters: Vec<char> = word.chars().collect();
        let pieces = letters.chunk_by(|one, next| !(one.is_lowercase() && next.is_uppercase()));
        pieces.map(|piece| piece.iter().flat_map(|letter| letter.to_lowercase()).collect()).collect::<Vec<String>>()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places<'a>(name: &str, shapes: &[&'a str]) -> Vec<(&'a str, f32)> {
        ShapeName::new(name).places_among(&shapes.iter().map(|it| (*it, ShapeName::new(it))).collect::<Vec<_>>())
    }

    #[test]
    fn a_name_finds_its_like_in_another_convention() {
        let arkit = ["eyeBlinkRight", "eyeBlinkLeft", "eyeLookInLeft", "eyeLookOutLeft", "mouthUpperUpRight", "aa"];
        for (name, like) in [
            ("Eye_Blink_L", "eyeBlinkLeft"),
            ("A15_Eye_Blink_Right", "eyeBlinkRight"),
            ("blendShape1.eyeBlink_L", "eyeBlinkLeft"),
            ("blinkLeft", "eyeBlinkLeft"),
            ("Blink.R", "eyeBlinkRight"),
            ("Fcl_EYE_Close_L", "eyeBlinkLeft"),
            ("Eye_L_Look_L", "eyeLookOutLeft"),
            ("Eye_L_Look_R", "eyeLookInLeft"),
            ("Mouth_Up_Upper_R", "mouthUpperUpRight"),
            ("Fcl_MTH_A", "aa"),
            ("vrc.v_aa", "aa"),
        ] {
            assert_eq!(places(name, &arkit), [(like, 1.0)], "{name}");
        }
        assert_eq!(places("Tongue_Out", &arkit), []);
    }

    #[test]
    fn a_pair_and_a_shape_for_both_sides_drive_each_other() {
        assert_eq!(places("blink", &["Blink_L", "Blink_R"]), [("Blink_L", 1.0), ("Blink_R", 1.0)]);
        assert_eq!(places("Brow_Raise_Inner_L", &["browInnerUp"]), [("browInnerUp", 0.5)]);
        assert_eq!(places("Eye_Blink_L", &["A14_Eye_Blink_Left", "Eye_Blink_L"]), [("Eye_Blink_L", 1.0)]);
    }
}
