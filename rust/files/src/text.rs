//! JSON as people type it.

use serde::de::DeserializeOwned;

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
    if nesting(&text) > MAX_DEPTH {
        return Err(TextError { line: 1, cause: format!("it is nested more than {MAX_DEPTH} deep") });
    }
    json5::from_str(&text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0).to_owned();
        TextError { line: error.position().map_or(text.lines().count().max(1), |position| position.line + 1), cause }
    })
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
