//! Checks on typed JSON that name the mistake and its line.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::value::{F64Deserializer, MapAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use understudy_motion::limits;

/// What is wrong in a dance or a layer. The parser adds the line.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Mistake {
    #[error("it is at version {found}, and this release reads up to {known}. Update Understudy")]
    NewerVersion { found: u32, known: u32 },
    #[error("\"{key}\" is not a key. Correct it to \"{meant}\"")]
    MisspeltKey { key: String, meant: &'static str },
    #[error("the dance has no \"bpm\"")]
    NoTempo,
    #[error("\"bpm\" is {0}, outside 1 to 1000")]
    Tempo(f64),
    #[error("the dance has {count} \"moves\", outside 1 to {limit}")]
    MoveCount { count: usize, limit: usize },
    #[error("\"{0}\" belongs to a layer, not to a move. Put it in \"layers\", with the clip")]
    LayerKeyInMove(&'static str),
    #[error("a clip's move has both \"loops\" and \"duration\". Keep one")]
    LoopsAndDuration,
    #[error("a move has {0} layers, outside 1 to {limit}", limit = limits::LAYERS)]
    LayerCount(usize),
    #[error("a move needs either \"clip\" or \"layers\"")]
    ClipOrLayers,
    #[error("\"{key}\" is {value}. It must be above 0, and at most {}", limits::DURATION)]
    Length { key: &'static str, value: f64 },
    #[error("a layer has no \"clip\"")]
    LayerWithoutClip,
    /// What the mixer of layers refuses.
    #[error("{0}")]
    Layer(Box<dyn std::error::Error>),
}

/// The keys of an object that its format does not know.
pub(crate) type OtherKeys = BTreeMap<String, IgnoredAny>;

/// Other keys are the author's own notes, unless one looks like a typo of a `known` key.
pub(crate) fn check_for_typos(others: &OtherKeys, known: &[&'static str]) -> Result<(), Mistake> {
    for key in others.keys() {
        if let Some(meant) =
            known.iter().find(|known| strsim::damerau_levenshtein(known, &key.trim().to_lowercase()) <= 1)
        {
            return Err(Mistake::MisspeltKey { key: key.clone(), meant });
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
    Fields: Deserialize<'de> + TryInto<T, Error = Mistake>,
    D: Deserializer<'de>,
{
    deserializer.deserialize_any(Check::<Fields, T>(expected, PhantomData))
}

struct Check<Fields, T>(&'static str, PhantomData<(Fields, T)>);

impl<'de, Fields: Deserialize<'de> + TryInto<T, Error = Mistake>, T> Visitor<'de> for Check<Fields, T> {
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
