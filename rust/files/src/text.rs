//! JSON as people type it.

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};

/// What is wrong with a text file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TextError {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

/// Arrays and objects within one another. The parser recurses, and no real file has a tenth of this.
const MAX_DEPTH: i32 = 128;

/// UTF-8, or the UTF-16 that a byte order mark announces.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Comments, trailing commas and unquoted keys are accepted.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, TextError> {
    let text = decode(bytes);
    if text.trim().is_empty() {
        return Err(TextError { line: 1, cause: "it is empty".into() });
    } else if nesting(&text) > MAX_DEPTH {
        return Err(TextError { line: 1, cause: format!("it is nested more than {MAX_DEPTH} deep") });
    }
    json5::from_str(&text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0);
        let Some(position) = error.position() else {
            return TextError { line: text.lines().count(), cause: cause.into() };
        };
        let found = excerpt(text.lines().nth(position.line).unwrap_or_default(), position.column);
        let found = Some(found).filter(|found| cause.starts_with("expected") && !found.is_empty());
        let cause = found.map_or(cause.into(), |found| format!("{cause}, but found `{}`", found.trim()));
        TextError { line: position.line + 1, cause }
    })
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

/// The depth that the parser will reach. Brackets in strings and comments do not count.
fn nesting(text: &str) -> i32 {
    let (mut depth, mut deepest, mut letters) = (0, 0, text.chars().peekable());
    while let Some(letter) = letters.next() {
        match (letter, letters.peek()) {
            ('[' | '{', _) => depth += 1,
            (']' | '}', _) => depth -= 1,
            ('/', Some('/')) => _ = letters.find(|next| ['\n', '\r', '\u{2028}', '\u{2029}'].contains(next)),
            ('/', Some('*')) => {
                letters.next();
                while letters.next().is_some_and(|next| next != '*' || letters.next_if_eq(&'/').is_none()) {}
            }
            ('"' | '\'', _) => {
                while let Some(next) = letters.next().filter(|&next| next != letter) {
                    letters.next_if(|_| next == '\\');
                }
            }
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
