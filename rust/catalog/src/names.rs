//! Reading meaning into the names of clips.

/// At the end of a reference, it asks for the clip as one that plays once.
pub const ONCE: &str = " (once)";

/// Godot's scene importer makes a clip loop if its name has one of these, and takes that out of the name.
const LOOP_HINTS: [&str; 3] = ["loop_mode", "loop", "cycle"];

/// The pack and the clip of a reference such as `"mixamo/Walk"`.
pub fn split(reference: &str) -> Option<(&str, &str)> {
    reference.rsplit_once('/')
}

/// The name that Godot's scene importer gives a clip: `Walk_Loop`, `Walk-cycle2` and `Walk$loop` lose their hint.
pub fn without_loop_hint(clip: &str) -> String {
    LOOP_HINTS.iter().fold(clip.to_owned(), |name, hint| {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter <= ' ' || letter == '_');
        let ending = &name[stem.len()..];
        let (marked, lower) = (format!("${hint}"), stem.to_ascii_lowercase());
        match lower.strip_suffix(hint).and_then(|before| before.strip_suffix(['-', '_'])) {
            _ if lower.contains(&marked) => stem.replace(&marked, "") + ending,
            Some(before) => format!("{}{ending}", &stem[..before.len()]),
            None => name.clone(),
        }
    })
}

/// Which of `clips` is meant by `wanted`: the one of that name, or else one that differs in its loop hint alone.
pub fn meant_by<'a>(wanted: &str, clips: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let (plain, with_usual_hint) = (without_loop_hint(wanted), format!("{wanted}_Loop"));
    let preferred = [wanted, &with_usual_hint, &plain];
    let rank = |clip: &&String| preferred.iter().position(|name| name == clip).unwrap_or(preferred.len());
    clips.filter(|clip| without_loop_hint(clip) == plain || **clip == with_usual_hint).min_by_key(rank)
}

/// Whether the name's last word is RM or RootMotion. `Warm` and `FOREARM` only end in those letters.
pub(crate) fn is_root_motion_variant(clip: &str) -> bool {
    let name = without_loop_hint(clip);
    let name = name.trim_end_matches([']', ')', '_']);
    let lower = name.to_lowercase();
    ["rootmotion", "root_motion", "root motion"].iter().any(|ending| lower.ends_with(ending))
        || name.strip_suffix("RM").is_some_and(|before| !before.ends_with(char::is_uppercase))
        || lower.strip_suffix("rm").is_some_and(|before| before.ends_with(['_', '-', ' ', '.']))
}

/// The names that a user may have meant, the likeliest first. It prints as a sentence, if there are any.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest(pub Vec<String>);

impl Nearest {
    /// Up to three of `references`.
    pub fn to(wanted: &str, references: Vec<String>) -> Self {
        let parts = |reference: &str| {
            let (pack, clip) = split(reference).unwrap_or(("", reference));
            [pack, clip].map(|part| part.chars().take(200).flat_map(char::to_lowercase).collect::<String>())
        };
        let [wanted_pack, wanted_clip] = parts(wanted);
        let likeness = |reference: &str| {
            let [pack, clip] = parts(reference);
            let holds = f64::from(u8::from(clip.contains(&wanted_clip)));
            2.0 * strsim::normalized_damerau_levenshtein(&clip, &wanted_clip)
                + holds
                + strsim::jaro_winkler(&pack, &wanted_pack)
        };
        let mut ranked: Vec<(f64, String)> =
            references.into_iter().map(|reference| (likeness(&reference), reference)).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        Self(ranked.into_iter().take(3).map(|(_, reference)| reference).collect())
    }
}

impl std::fmt::Display for Nearest {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "The nearest are \"{}\"", self.0.join("\", \""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_go_as_the_scene_importer_takes_them() {
        let renames = [
            ("Walk_Loop", "Walk"),
            ("Walk-loop", "Walk"),
            ("Walk_CYCLE", "Walk"),
            ("Walk_loop_001", "Walk_001"),
            ("Walk-Cycle2", "Walk2"),
            ("Walk$loop fast", "Walk fast"),
            ("Walk_loop_mode", "Walk"),
            ("歩く_loop", "歩く"),
            ("Bicycle", "Bicycle"),
            ("Loop_Start", "Loop_Start"),
        ];
        for (name, renamed) in renames {
            assert_eq!(without_loop_hint(name), renamed);
        }
    }

    #[test]
    fn the_very_name_wins_over_another_spelling() {
        let clips = ["Idle", "Idle_Loop", "Run-cycle", "Run_Loop", "Swim2", "Walk-cycle"].map(String::from);
        let meant = |wanted| meant_by(wanted, clips.iter()).map(String::as_str);
        let found = ["Idle", "Idle_Loop", "Idle-cycle", "Run", "Swim_cycle2", "Walk"].map(meant);
        assert_eq!(found, ["Idle", "Idle_Loop", "Idle", "Run_Loop", "Swim2", "Walk-cycle"].map(Some));
        assert_eq!(meant("Swim"), None);
    }

    #[test]
    fn a_variant_ends_in_the_word_rm() {
        assert!(["Walk_RM", "RollRootMotion", "Run [RM]", "walk_rm_Loop"].into_iter().all(is_root_motion_variant));
        assert!(!["Warm", "FOREARM", "RM_Walk"].into_iter().any(is_root_motion_variant));
    }

    #[test]
    fn the_nearest_name_comes_first() {
        let references = ["cc/Wave", "mixamo/Clap", "mixamo/Walk", "kevin/Jump"].map(String::from).to_vec();
        assert_eq!(Nearest::to("mixamo/Wlak", references.clone()).0[0], "mixamo/Walk");
        assert_eq!(Nearest::to("wave", references).0[0], "cc/Wave");
    }
}
