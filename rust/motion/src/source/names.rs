//! Names for clips.

use std::collections::HashSet;

use crate::Clip;
use crate::names::words;

/// A distinct name for each of a file's takes, legal in Godot.
pub(super) fn clip_names<'a>(
    file_stem: &str,
    takes: impl Iterator<Item = &'a str> + Clone,
    chosen: &str,
) -> Vec<String> {
    let is_single = takes.clone().filter(|&take| take != Clip::LEAD_IN).count() <= 1;
    let (mut taken, mut main) = (HashSet::new(), "");
    let name = |take: &'a str| {
        let ending = if take == Clip::LEAD_IN { "_Start" } else { "" };
        main = if ending.is_empty() { take } else { main };
        let wanted = if is_single { words(chosen) } else { [words(chosen), words(main)].concat() };
        let base = [wanted.join("_"), words(file_stem).join("_")].into_iter().find(|name| !name.is_empty());
        let base = base.unwrap_or_else(|| "Clip".into()) + ending;
        let mut candidates = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        candidates.find(|name| taken.insert(name.clone())).expect("numbers never run out")
    };
    takes.map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(file_stem: &str, takes: &[&str], chosen: &str) -> Vec<String> {
        clip_names(file_stem, takes.iter().copied(), chosen)
    }

    #[test]
    fn one_take_is_named_after_the_file() {
        let stem = "BasicMotions@Sprint01 - Forwards [RM]";
        assert_eq!(names(stem, &["mixamo.com"], ""), ["BasicMotions_Sprint01_Forwards_RM"]);
        assert_eq!(names("歩く (1)", &["Take"], ""), ["歩く_1"]);
        assert_eq!(names("[]", &["Take"], ""), ["Clip"]);
    }

    #[test]
    fn several_takes_keep_their_names_and_never_clash() {
        assert_eq!(names("Pack", &["Rig|Run", "Rig:Run", ""], ""), ["Rig_Run", "Rig_Run_2", "Pack"]);
    }

    #[test]
    fn a_lead_in_is_named_after_its_loop_and_renames_nothing() {
        assert_eq!(names("sit", &["Sit down", Clip::LEAD_IN], ""), ["sit", "sit_Start"]);
        assert_eq!(names("Pack", &["A", Clip::LEAD_IN, "B"], ""), ["A", "A_Start", "B"]);
    }

    #[test]
    fn a_chosen_name_replaces_one_and_goes_before_several() {
        assert_eq!(names("Pack", &["Take"], "My/Walk"), ["My_Walk"]);
        assert_eq!(names("Pack", &["Left", "Right"], "Strafe"), ["Strafe_Left", "Strafe_Right"]);
    }
}
