//! JSON as people type it.

use serde::de::{Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, Error};

use crate::depth::DepthLimit;

/// What is wrong with a text file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TextError {
    /// From 1.
    pub line: usize,
    /// In the words of the parser, or of the `Deserialize` that refused a value.
    pub cause: String,
}

/// UTF-8, or the UTF-16 that a byte order mark announces.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Comments, trailing commas and unquoted keys are accepted.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, TextError> {
    let text = decode(bytes);
    if text.trim().is_empty() {
        return Err(TextError { line: 1, cause: "it is empty".into() });
    }
    let located = |error| locate(&error, &text);
    DepthLimit::OUTERMOST.deserialize(&mut json5::Deserializer::from_str(&text)).map_err(located)?;
    json5::from_str(&text).map_err(located)
}

fn locate(error: &json5::Error, text: &str) -> TextError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0);
    let Some(position) = error.position() else {
        return TextError { line: text.lines().count(), cause: cause.into() };
    };
    let found = excerpt(text.lines().nth(position.line).unwrap_or_default(), position.column);
    let found = Some(found).filter(|found| cause.starts_with("expected") && !found.is_empty());
    let cause = found.map_or(cause.into(), |found| format!("{cause}, but found `{}`", found.trim()));
    TextError { line: position.line + 1, cause }
}

/// A little of `line`, from the start of the word at `column`. A file that a program wrote may be one long line.
fn excerpt(line: &str, column: usize) -> String {
    let at = line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
    line[line[..at].trim_end_matches(char::is_alphabetic).len()..].chars().take(20).collect()
}

/// For `deserialize_with`. Godot's own JSON writes every number with a point.
pub fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| D::Error::custom(format!("{number} is not a whole number from 0 up")))
}

#[cfg(test)]
mod tests {
    use serde::de::IgnoredAny;

    use super::*;

    #[test]
    fn nesting_is_limited_and_brackets_in_text_do_not_count() {
        let parse = |depth: usize| {
            let innermost = "{a: '[[', b: [null, true, -1, NaN]} /* [[ */";
            parse_json::<IgnoredAny>(
                ["[\n".repeat(depth - 2), innermost.into(), "]".repeat(depth - 2)].concat().as_bytes(),
            )
        };
        assert!(parse(128).is_ok());
        assert_eq!(parse(129).unwrap_err().to_string(), "line 128: it is nested more than 128 deep");
        assert_eq!(parse(1_000_000).unwrap_err().line, 129);
    }
}
