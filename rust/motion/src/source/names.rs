//! Names for clips.

use std::collections::HashSet;

use crate::names::words;

/// A distinct name for each of a file's takes, legal in Godot.
pub(super) fn clip_names<'a>(
    file_stem: &str,
    takes: impl ExactSizeIterator<Item = &'a str>,
    chosen: &str,
) -> Vec<String> {
    let is_single = takes.len() == 1;
    let mut taken = HashSet::new();
    let name = |take: &str| {
        let wanted = if is_single { words(chosen) } else { [words(chosen), words(take)].concat() };
        let base = [wanted.join("_"), words(file_stem).join("_")].into_iter().find(|name| !name.is_empty());
        let base = base.unwrap_or_else(|| "Clip".into());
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
    fn a_chosen_name_replaces_one_and_goes_before_several() {
        assert_eq!(names("Pack", &["Take"], "My/Walk"), ["My_Walk"]);
        assert_eq!(names("Pack", &["Left", "Right"], "Strafe"), ["Strafe_Left", "Strafe_Right"]);
    }
}
