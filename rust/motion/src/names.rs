//! Comparing and splitting the names of bones and takes.

/// Lower-case letters and digits, without a namespace. Exporters and Godot disagree on everything else.
pub(crate) fn plain(name: &str) -> String {
    without_namespace(name).chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(crate) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// Runs of letters and digits, in any script. Combining marks stay with their letters.
pub(crate) fn words(text: &str) -> Vec<&str> {
    let separates = |letter: char| letter.is_whitespace() || (letter.is_ascii() && !letter.is_ascii_alphanumeric());
    text.split(separates).filter(|word| !word.is_empty()).collect()
}
