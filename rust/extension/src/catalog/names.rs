//! Reading meaning into clip names.

const LOOP: &str = "_Loop";

/// The name itself, then with `_Loop` added, then with it removed. Godot's scene importer strips that ending.
pub(super) fn spellings(clip: &str) -> impl Iterator<Item = String> {
    [Some(clip.to_owned()), Some(format!("{clip}{LOOP}")), clip.strip_suffix(LOOP).map(str::to_owned)]
        .into_iter()
        .flatten()
}

/// Whether the name's last word is RM or RootMotion. `Warm` and `FOREARM` only end in those letters.
pub(super) fn is_root_motion_variant(clip: &str) -> bool {
    let name = clip.strip_suffix(LOOP).unwrap_or(clip).trim_end_matches([']', ')', '_']);
    let lower = name.to_lowercase();
    ["rootmotion", "root_motion", "root motion"].iter().any(|ending| lower.ends_with(ending))
        || name.strip_suffix("RM").is_some_and(|before| !before.ends_with(char::is_uppercase))
        || lower.strip_suffix("rm").is_some_and(|before| before.ends_with(['_', '-', ' ', '.']))
}

/// A sentence that offers the likeliest of `references`. None if there are none.
pub(crate) fn offer_nearest(wanted: &str, references: Vec<String>) -> Option<String> {
    let nearest = nearest(wanted, references);
    (!nearest.is_empty()).then(|| format!("The nearest are \"{}\"", nearest.join("\", \"")))
}

/// Up to three of `references`, the most like `wanted` first.
fn nearest(wanted: &str, references: Vec<String>) -> Vec<String> {
    let parts = |reference: &str| {
        let (pack, clip) = reference.rsplit_once('/').unwrap_or(("", reference));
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
    ranked.into_iter().take(3).map(|(_, reference)| reference).collect()
}
