//! JSON as people type it.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::value::{F64Deserializer, MapAccessDeserializer};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error, IgnoredAny, MapAccess, Visitor};

/// What is wrong with a text file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct TextError {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

/// Arrays and objects within one another. The parser recurses, and no real file has a tenth of this.
const MAX_DEPTH: i32 = 128;

pub(crate) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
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

/// The keys of an object that its format does not know.
pub(crate) type OtherKeys = BTreeMap<String, IgnoredAny>;

/// Other keys are the author's own notes, unless one looks like a slip for a `known` key.
pub(crate) fn check_for_slips(others: &OtherKeys, known: &[&str]) -> Result<(), String> {
    for key in others.keys() {
        if let Some(meant) =
            known.iter().find(|known| strsim::damerau_levenshtein(known, &key.trim().to_lowercase()) <= 1)
        {
            return Err(format!("\"{key}\" is not a key. Did you mean \"{meant}\"?"));
        }
    }
    Ok(())
}

/// Reads an object or a number as `Fields`, and converts that to `T`.
///
/// Serde's own `try_from` would put a refusal on the line of whatever holds the value. Here the conversion runs while
/// the parser is still on the value itself.
pub(crate) fn checked<'de, Fields, T, D>(deserializer: D, expected: &'static str) -> Result<T, D::Error>
where
    Fields: Deserialize<'de> + TryInto<T, Error = String>,
    D: Deserializer<'de>,
{
    deserializer.deserialize_any(Check::<Fields, T>(expected, PhantomData))
}

struct Check<Fields, T>(&'static str, PhantomData<(Fields, T)>);

impl<'de, Fields: Deserialize<'de> + TryInto<T, Error = String>, T> Visitor<'de> for Check<Fields, T> {
    type Value = T;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.0)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))?.try_into().map_err(Error::custom)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        Fields::deserialize(F64Deserializer::new(number))?.try_into().map_err(E::custom)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }
}
