//! Checks on typed JSON that name the mistake and its line.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::value::{F64Deserializer, MapAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};

pub(crate) use understudy_files::{TextError, parse_json};

/// The keys of an object that its format does not know.
pub(crate) type OtherKeys = BTreeMap<String, IgnoredAny>;

/// Other keys are the author's own notes, unless one looks like a slip for a `known` key.
pub(crate) fn check_for_slips(others: &OtherKeys, known: &[&str]) -> Result<(), String> {
    for key in others.keys() {
        if let Some(meant) =
            known.iter().find(|known| strsim::damerau_levenshtein(known, &key.trim().to_lowercase()) <= 1)
        {
            return Err(format!("\"{key}\" is not a key. Correct it to \"{meant}\""));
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
