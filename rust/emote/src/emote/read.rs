//! Reading versions 1 to 3, as leniently as the game does.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::path::Path;

use serde_json::Value;

use super::easing::Easing;
use super::{Emote, Key};
use crate::{Channel, Error, Part, limits};

/// No pose needs a larger number, and below it the maths stays finite.
const LARGEST_VALUE: f64 = 1e6;

impl Emote {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes =
            understudy_files::read_limited(path, limits::FILE_SIZE).map_err(|error| Error::file(path, error))?;
        Self::parse(&bytes).map_err(|cause| Error::file(path, cause))
    }

    /// The error says what is wrong, and leaves naming the file to the caller.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let file: Value = understudy_files::parse_json(bytes).map_err(|error| error.to_string())?;
        let emote = &file["emote"];
        if !emote.is_object() {
            return Err("it has no \"emote\" object. Use an Emotecraft JSON file; GeckoLib's is another format".into());
        }
        let version = number(&file, "version")?.unwrap_or(1.0);
        if version > 3.0 {
            return Err(format!("it is at version {version}, and versions 1 to 3 are read. Export it in one of those"));
        }
        let last = tick(emote, "endTick")?
            .filter(|&end| end > 0)
            .ok_or("its \"endTick\" is missing or not above 0. Set it to the last tick")?;
        let begin = tick(emote, "beginTick")?.unwrap_or(0).max(0);
        let end = if last < begin { begin + 1 } else { last };
        let loop_start = tick(emote, "returnTick")?.filter(|_| flag(emote, "isLoop") == Some(true));
        if let Some(start) = loop_start.filter(|start| !(0..=end).contains(start)) {
            return Err(format!(
                "its \"returnTick\" is {start}. In a loop it must be from 0 to the \"endTick\", {end}"
            ));
        }

        let mut curves = BTreeMap::new();
        let to_radians = if flag(emote, "degrees").unwrap_or(true) { TAU / 360.0 } else { 1.0 };
        for (number, step) in
            (1..).zip(emote["moves"].as_array().ok_or("its \"moves\" is missing or not an array. Add one")?)
        {
            add_move(&mut curves, step, version >= 3.0, to_radians)
                .map_err(|cause| format!("in move {number}, {cause}"))?;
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
) -> Result<(), String> {
    let tick = tick(step, "tick")?
        .filter(|&tick| tick >= 0)
        .ok_or("\"tick\" is missing or negative. Give each move its tick")?;
    let easing = step["easing"].as_str().map_or(Easing::Linear, Easing::named);
    let turns = number(step, "turn")?.unwrap_or(0.0).trunc() as f32;
    for named in Part::ALL.into_iter().filter(|part| !step[part.name()].is_null()) {
        let channels = Some(&step[named.name()]).filter(|channels| channels.is_object());
        let channels = channels
            .ok_or_else(|| format!("\"{}\" is not an object. Give it channels, such as \"pitch\"", named.name()))?;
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
fn number(object: &Value, key: &str) -> Result<Option<f64>, String> {
    let value = match object.get(key) {
        None => return Ok(None),
        Some(value) => value,
    };
    let number =
        value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.abs() <= LARGEST_VALUE);
    number.map(Some).ok_or_else(|| {
        format!("\"{key}\" is {value}. It must be a number within ±{LARGEST_VALUE}, with a point for decimals")
    })
}

fn tick(object: &Value, key: &str) -> Result<Option<i32>, String> {
    match number(object, key)? {
        Some(tick) if tick > limits::TICKS as f64 => {
            Err(format!("\"{key}\" is {tick}, and the limit is {}. Shorten the emote", limits::TICKS))
        }
        tick => Ok(tick.map(|tick| tick as i32)),
    }
}

fn flag(object: &Value, key: &str) -> Option<bool> {
    object.get(key).map(|value| *value == true || value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true")))
}

/// The words of a Minecraft text component, without its colour codes.
fn text(component: &Value) -> String {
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
