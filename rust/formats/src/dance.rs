//! Dance files.

use serde::{Deserialize, Deserializer};
use understudy_files::TextError;
use understudy_motion::limits;

use crate::LayerSpec;
use crate::text::{self, Mistake, OtherKeys, check_for_typos};

/// A file without `version` is at version 1.
const VERSION: u32 = 1;
const MAX_MOVES: usize = 1000;

/// A sequence of moves on a beat.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "DanceFields")]
#[non_exhaustive]
pub struct Dance {
    /// Empty if the file gives none.
    pub name: String,
    pub bpm: f64,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    pub source: MoveSource,
    /// Times that the clip or composite plays.
    pub loops: f64,
    /// Seconds that a clip plays for, or the length to which layers are baked.
    pub duration: Option<f64>,
    /// Whether it is stretched to fill its beats. None leaves that to the player.
    pub stretch: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MoveSource {
    Clip(String),
    Layers(Vec<LayerSpec>),
}

impl Dance {
    /// The largest dance file, in bytes.
    pub const MAX_SIZE: u64 = 1 << 20;

    pub fn parse(bytes: &[u8]) -> Result<Self, TextError> {
        understudy_files::parse_json(bytes)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"name\", \"bpm\" and \"moves\"")]
struct DanceFields {
    #[serde(default, deserialize_with = "understudy_files::whole_number")]
    version: u32,
    #[serde(default)]
    name: String,
    bpm: Option<Tempo>,
    moves: Option<Vec<Move>>,
    stretch: Option<bool>,
    #[serde(flatten)]
    others: OtherKeys,
}

struct Tempo(f64);

impl<'de> Deserialize<'de> for Tempo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        text::checked::<f64, _, _>(deserializer, "a number of beats a minute")
    }
}

impl TryFrom<f64> for Tempo {
    type Error = Mistake;

    fn try_from(bpm: f64) -> Result<Self, Mistake> {
        if (1.0..=1000.0).contains(&bpm) { Ok(Self(bpm)) } else { Err(Mistake::Tempo(bpm)) }
    }
}

impl TryFrom<DanceFields> for Dance {
    type Error = Mistake;

    fn try_from(fields: DanceFields) -> Result<Self, Mistake> {
        let version = fields.version;
        if version > VERSION {
            return Err(Mistake::NewerVersion { found: version, known: VERSION });
        }
        check_for_typos(&fields.others, &["name", "bpm", "moves", "stretch"])?;
        let Tempo(bpm) = fields.bpm.ok_or(Mistake::NoTempo)?;
        let mut moves = fields.moves.unwrap_or_default();
        if !(1..=MAX_MOVES).contains(&moves.len()) {
            return Err(Mistake::MoveCount { count: moves.len(), limit: MAX_MOVES });
        }
        moves.iter_mut().for_each(|step| step.stretch = step.stretch.or(fields.stretch));
        Ok(Self {
            name: fields.name.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control()).into(),
            bpm,
            moves,
        })
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a move: an object with \"clip\" or \"layers\"")]
struct MoveFields {
    clip: Option<String>,
    layers: Option<Vec<LayerSpec>>,
    loops: Option<f64>,
    duration: Option<f64>,
    stretch: Option<bool>,
    #[serde(flatten)]
    others: OtherKeys,
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        text::checked::<MoveFields, _, _>(deserializer, "a move")
    }
}

impl TryFrom<MoveFields> for Move {
    type Error = Mistake;

    fn try_from(fields: MoveFields) -> Result<Self, Mistake> {
        check_for_typos(&fields.others, &["clip", "layers", "loops", "duration", "stretch"])?;
        if let Some(key) = ["mask", "speed"].into_iter().find(|&key| fields.others.contains_key(key)) {
            return Err(Mistake::LayerKeyInMove(key));
        }
        let source = match (fields.clip, fields.layers) {
            (Some(_), None) if fields.loops.is_some() && fields.duration.is_some() => {
                return Err(Mistake::LoopsAndDuration);
            }
            (Some(clip), None) => MoveSource::Clip(clip.trim().into()),
            (None, Some(layers)) if (1..=limits::LAYERS).contains(&layers.len()) => MoveSource::Layers(layers),
            (None, Some(layers)) => {
                return Err(Mistake::LayerCount(layers.len()));
            }
            _ => return Err(Mistake::ClipOrLayers),
        };
        for (key, value) in [("loops", fields.loops), ("duration", fields.duration)] {
            if let Some(value) = value.filter(|&value| !(value > 0.0 && value <= f64::from(limits::DURATION))) {
                return Err(Mistake::Length { key, value });
            }
        }
        Ok(Self { source, loops: fields.loops.unwrap_or(1.0), duration: fields.duration, stretch: fields.stretch })
    }
}

#[cfg(test)]
mod tests {
    use understudy_catalog::layers::Mask;

    use super::*;

    const DANCE: &str = r#"{"name": "Clap stomp", "bpm": 110, "moves": [
        {"clip": "UAL1/Dance_Loop", "loops": 2},
        {"layers": [{"mask": "upper", "clip": "a/Clap"}, {"mask": "lower", "clip": "b/Stomp"}], "duration": 4.0}]}"#;

    fn error(from: &str, to: &str) -> TextError {
        Dance::parse(DANCE.replace(from, to).as_bytes()).unwrap_err()
    }

    #[test]
    fn the_format_loads_as_it_is() {
        let dance = Dance::parse(DANCE.as_bytes()).unwrap();
        assert_eq!((dance.name.as_str(), dance.bpm), ("Clap stomp", 110.0));
        assert_eq!((&dance.moves[0].source, dance.moves[0].loops), (&MoveSource::Clip("UAL1/Dance_Loop".into()), 2.0));
        let MoveSource::Layers(layers) = &dance.moves[1].source else { panic!("not layers") };
        assert_eq!((layers[1].clip(), &layers[1].mask, dance.moves[1].duration), ("b/Stomp", &Mask::Lower, Some(4.0)));
    }

    #[test]
    fn it_loads_as_people_type_and_save_it() {
        let typed = format!(
            "\u{feff}// mine\r\n{}",
            DANCE.replace("4.0}", "4, \"note\": \"]\",},").replace("\"bpm", "\"version\": 1.0, \"bpm")
        );
        let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Dance::parse(typed.as_bytes()), Dance::parse(DANCE.as_bytes()));
        assert_eq!(Dance::parse(&utf16), Dance::parse(DANCE.as_bytes()));
    }

    #[test]
    fn errors_give_the_line_and_the_cause() {
        for (from, to, line, cause) in [
            ("2},", "2}", 3, "comma"),
            ("\"loops\"", "\"loop\"", 2, "Correct it to \"loops\""),
            ("\"loops\"", "\"speed\"", 2, "belongs to a layer"),
            ("\"upper\"", "\"uper\"", 3, "the mask \"uper\""),
            ("110", "\n0", 2, "outside 1 to 1000"),
            ("\"a/Clap\"", "\"a/Clap\", \"weight\": 2", 3, "outside 0 to 1"),
            ("110", "\"fast\"", 1, "number"),
            ("2}", "N/A}", 2, "but found `N/A"),
            ("4.0", "-4", 3, "above 0"),
            ("\"bpm\"", "\"version\": 2, \"bpm\"", 3, "Update Understudy"),
        ] {
            let error = error(from, to);
            assert!(error.line == line && error.cause.contains(cause), "{to}: {error}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(error("\"bpm\"", &format!("\"x\": {}", "[\"]\",".repeat(100_000))).cause.contains("nested"));
    }
}
