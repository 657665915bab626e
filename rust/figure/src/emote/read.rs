//! Reading Emotecraft's JSON, versions 1 to 3, as leniently as the game does.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use serde_json::Value;

use super::easing::Easing;
use super::error::{EmoteError, LARGEST_VALUE};
use super::{Emote, Key, bedrock, binary};
use crate::{Channel, Part};

impl Emote {
    /// The first of [`Self::parse_all`].
    pub fn parse(bytes: &[u8]) -> Result<Self, EmoteError> {
        Self::parse_all(bytes)?.into_iter().next().ok_or(EmoteError::NoEmoteObject)
    }

    /// Takes Emotecraft's JSON, its binary files, and Bedrock's or GeckoLib's JSON, which may hold several.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>, EmoteError> {
        if binary::is_binary(bytes) {
            return Ok(vec![binary::read(bytes)?]);
        }
        let file: Value = understudy_files::parse_json(bytes)?;
        if file["emote"].is_object() {
            return Ok(vec![Self::from_json(&file)?]);
        }
        Some(bedrock::read(&file)?).filter(|emotes| !emotes.is_empty()).ok_or(EmoteError::NoEmoteObject)
    }

    fn from_json(file: &Value) -> Result<Self, EmoteError> {
        let emote = &file["emote"];
        let version = number(file, "version")?.unwrap_or(1.0);
        if version > 3.0 {
            return Err(EmoteError::NewerVersion(version));
        }
        let last = tick(emote, "endTick")?.filter(|&end| end > 0).ok_or(EmoteError::NoEndTick)?;
        let begin = tick(emote, "beginTick")?.unwrap_or(0).max(0);
        let end = if last < begin { begin + 1 } else { last };
        let loop_start = tick(emote, "returnTick")?.filter(|_| flag(emote, "isLoop") == Some(true));
        if let Some(start) = loop_start.filter(|start| !(0..=end).contains(start)) {
            return Err(EmoteError::ReturnTickOutside { tick: start, end });
        }

        let mut curves = BTreeMap::new();
        let to_radians = if flag(emote, "degrees").unwrap_or(true) { TAU / 360.0 } else { 1.0 };
        for (number, step) in (1..).zip(emote["moves"].as_array().ok_or(EmoteError::NoMoves)?) {
            add_move(&mut curves, step, version >= 3.0, to_radians)
                .map_err(|cause| EmoteError::InMove { number, cause: Box::new(cause) })?;
        }
        curves.values_mut().for_each(|keys| keys.sort_by_key(|key| key.tick));
        Ok(Self {
            title: text(&file["name"]),
            author: text(&file["author"]),
            begin,
            end,
            stop: tick(emote, "stopTick")?.filter(|&stop| stop > last).unwrap_or(end + 3),
            loop_start,
            eases_before: flag(emote, "easeBeforeKeyframe").unwrap_or(false),
            curves,
        })
    }
}

/// Before version 3, `torso` means the whole body. Held items, capes and unknown parts move nothing here.
fn add_move(
    curves: &mut BTreeMap<(Part, Channel), Vec<Key>>,
    step: &Value,
    has_torso: bool,
    to_radians: f32,
) -> Result<(), EmoteError> {
    let tick = tick(step, "tick")?.filter(|&tick| tick >= 0).ok_or(EmoteError::NoTick)?;
    let easing = step["easing"].as_str().map_or(Easing::Linear, Easing::named);
    let turns = number(step, "turn")?.unwrap_or(0.0).trunc() as f32;
    let parts = step.as_object().into_iter().flatten().filter(|(_, channels)| !channels.is_null());
    for (named, channels) in parts.filter_map(|(name, channels)| Some((Part::named(name)?, channels))) {
        let channels = Some(channels).filter(|channels| channels.is_object());
        let channels = channels.ok_or(EmoteError::NoChannels(named))?;
        let part = if named == Part::Torso && !has_torso { Part::Body } else { named };
        for channel in Channel::ALL {
            let Some(value) = number(channels, channel.name())? else { continue };
            let value = value as f32 * if channel.is_angle() { to_radians } else { 1.0 };
            let keys = curves.entry((part, channel)).or_default();
            keys.push(Key { tick, value, easing });
            keys.extend((channel.is_angle() && turns != 0.0).then_some(Key {
                tick,
                value: value + turns * TAU,
                easing,
            }));
        }
    }
    Ok(())
}

/// Exporters write numbers as strings too.
pub(super) fn number(object: &Value, key: &'static str) -> Result<Option<f64>, EmoteError> {
    let Some(value) = object.get(key) else { return Ok(None) };
    let number =
        value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.abs() <= LARGEST_VALUE);
    number.map(Some).ok_or_else(|| EmoteError::NotANumber { key, value: Box::new(value.clone()) })
}

fn tick(object: &Value, key: &'static str) -> Result<Option<i32>, EmoteError> {
    match number(object, key)? {
        Some(tick) if tick > Emote::MAX_TICKS as f64 => Err(EmoteError::TooLong { key, tick }),
        tick => Ok(tick.map(|tick| tick as i32)),
    }
}

pub(super) fn flag(object: &Value, key: &str) -> Option<bool> {
    object.get(key).map(|value| *value == true || value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true")))
}

/// The words of a Minecraft text component, without its colour codes.
pub(super) fn text(component: &Value) -> String {
    match component {
        Value::String(text) => {
            text.split('§').enumerate().flat_map(|(piece, text)| text.chars().skip(piece.min(1))).collect()
        }
        Value::Array(pieces) => pieces.iter().map(text).collect(),
        Value::Object(fields) => {
            ["text", "fallback", "translate"].iter().find_map(|key| fields.get(*key)).map(text).unwrap_or_default()
        }
        _ => String::new(),
    }
}
