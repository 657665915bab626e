//! Bedrock's animation JSON, with what GeckoLib and Player Animation Library add to it.

use std::collections::BTreeSet;

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::Emote;
use super::error::EmoteError;
use super::molang::Expression;
use super::read::{flag, number, text};
use super::timeline::{CHANNELS, MOST_WORK, Timeline, bone_key, conversion};
use super::track::{Curve, TimedKey};
use crate::{Channel, Part, TICK};

/// Under this, an animation has what is the player's own.
const EXTRAS: &str = "player_animation_library";
/// Each property of a bone, and which of the [`CHANNELS`] it has.
const PROPERTIES: [(&str, std::ops::Range<usize>); 3] = [("position", 0..3), ("rotation", 3..6), ("bend", 6..7)];

pub(super) fn read(file: &Value) -> Result<Vec<Emote>, EmoteError> {
    let mut budget = MOST_WORK;
    let read = |(name, animation): (&String, &Value)| {
        let baked = timeline(animation, file).and_then(|timeline| timeline.bake(&mut budget));
        let title = Some(text(&animation[EXTRAS]["name"])).filter(|title| !title.is_empty());
        // Blockbench calls one `animation.player.wave`.
        let own_name = name.strip_prefix("animation.").and_then(|name| name.rsplit('.').next()).unwrap_or(name);
        let (title, author) = (title.unwrap_or_else(|| own_name.into()), text(&animation[EXTRAS]["author"]));
        Ok(Emote { title, author, ..baked.map_err(|cause| cause.within(name))? })
    };
    let (emotes, idle): (Vec<_>, Vec<_>) = members(&file["animations"]).map(read).partition(
        |outcome| !matches!(outcome, Err(EmoteError::In { cause, .. }) if **cause == EmoteError::NoPlayerParts),
    );
    // One for a cape or an item alone is passed over, unless there is no other.
    if emotes.is_empty() { idle } else { emotes }.into_iter().collect()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn timeline(animation: &Value, file: &Value) -> Result<Timeline, EmoteError> {
    let shared =
        |key: &str| members(if members(&animation[key]).next().is_some() { &animation[key] } else { &file[key] });
    let pivot = |bone: &Value| serde::Deserialize::deserialize(&bone["pivot"]).unwrap_or(Vec3::ZERO);
    let mut timeline = Timeline {
        carries: flag(&animation[EXTRAS], "applyBendToOtherBones") == Some(true),
        pivots: shared("model").map(|(name, bone)| (bone_key(name), pivot(bone))).collect(),
        parents: shared("parents")
            .filter_map(|(name, above)| Some((bone_key(name), bone_key(above.as_str()?))))
            .collect(),
        ..Timeline::default()
    };
    let is_part = |key: &str| Part::ALL.iter().any(|part| bone_key(part.name()) == key);
    for (name, bone) in members(&animation["bones"]) {
        let key = bone_key(name);
        // Blockbench has no bends, so its models of the player have a bone for the far half of each box.
        let halved = key.strip_suffix("bend").filter(|part| is_part(part) && !timeline.pivots.contains_key(&key));
        if let Some(part) = halved {
            let [bend, ..] = tracks(&bone["rotation"]).map_err(|cause| cause.within(name))?;
            let own = &mut timeline.bones.entry(part.into()).or_default()[6];
            if own.is_empty() && !bend.is_empty() {
                (*own, timeline.carries) = (bend, timeline.carries || part == "torso");
            }
        } else if is_part(&key) || timeline.pivots.contains_key(&key) {
            let own = timeline.bones.entry(key).or_default();
            for (property, channels) in PROPERTIES {
                let read = channels.zip(tracks(&bone[property]).map_err(|cause| cause.within(name))?);
                read.filter(|(_, keys)| !keys.is_empty()).for_each(|(channel, keys)| own[channel] = keys);
            }
        }
    }
    let ticks = |key| Ok::<_, EmoteError>(number(animation, key)?.map(|seconds| seconds as f32 / TICK));
    let last_key = timeline.bones.values().flatten().flatten().map(|key| key.ticks).fold(0.0, f32::max);
    timeline.ticks = ticks("animation_length")?.unwrap_or(last_key);
    let loops = flag(animation, "loop") == Some(true) || animation["loop"] == "loop";
    timeline.return_to = ticks("loopTick")?.or(loops.then_some(0.0));
    Ok(timeline)
}

/// The keys of X, Y and Z. A property is one value for all time, or keys by their times.
fn tracks(property: &Value) -> Result<[Vec<TimedKey>; 3], EmoteError> {
    let mut tracks: [Vec<TimedKey>; 3] = Default::default();
    let is_keyed = property.is_object() && !["vector", "value"].iter().any(|it| property.get(it).is_some());
    let constant = (!is_keyed && !property.is_null()).then_some(("0", property));
    for (time, key) in members(property).filter(|_| is_keyed).map(|(time, key)| (time.as_str(), key)).chain(constant) {
        let seconds = time.trim().parse::<f32>().ok().filter(|seconds| seconds.is_finite());
        let not_a_key = || EmoteError::NotAKey(time.into());
        let ticks = seconds.ok_or_else(not_a_key)? / TICK;
        let sides: Vec<&Value> = ["pre", "post"].iter().filter_map(|side| key.get(side)).collect();
        for side in if sides.is_empty() { vec![key] } else { sides } {
            let given = side.get("vector").or(side.get("value")).unwrap_or(side);
            for (axis, track) in tracks.iter_mut().enumerate() {
                let value = match if given.is_array() { &given[axis] } else { given } {
                    Value::Number(number) => Expression::Number(number.as_f64().unwrap_or(0.0) as f32),
                    Value::String(text) if text == "pal.disabled" || text == "pal.skip" => continue,
                    Value::String(text) => Expression::parse(text).ok_or_else(|| EmoteError::Molang(excerpt(text)))?,
                    _ => return Err(not_a_key()),
                };
                track.push(TimedKey { ticks, value, curve: curve(key, axis) });
            }
        }
    }
    tracks.iter_mut().for_each(|keys| keys.sort_by(|one, other| one.ticks.total_cmp(&other.ticks)));
    Ok(tracks)
}

fn excerpt(text: &str) -> String {
    text.chars().take(120).collect()
}

fn curve(key: &Value, axis: usize) -> Curve {
    let field = |name: &str| key.get(format!("{name}{}", ["X", "Y", "Z"][axis])).unwrap_or(&key[name]);
    let numbers: Vec<f32> = serde::Deserialize::deserialize(field("easingArgs")).unwrap_or_default();
    field("easing").as_str().or(key["lerp_mode"].as_str()).map_or(Curve::LINEAR, |name| Curve::named(name, &numbers))
}

impl Emote {
    /// For Blockbench and the current player. It is exact for an emote from [`Self::linear`].
    pub fn to_bedrock(&self) -> Value {
        let first = self.lead_in().unwrap_or(self.main_ticks()).start;
        let last = self.end as usize + usize::from(self.loop_start.is_some());
        let seconds = |tick: usize| (tick - first) as f64 / 20.0;
        let mut bones = Map::new();
        for (part, (property, channels)) in Part::ALL.into_iter().flat_map(|part| PROPERTIES.map(|it| (part, it))) {
            let channels = &CHANNELS[channels];
            let keyed = channels.iter().flat_map(|&channel| self.keys(part, channel)).map(|(tick, _)| tick);
            let mut ticks: BTreeSet<usize> = keyed.map(|tick| tick.clamp(first, last)).collect();
            ticks.extend(
                self.loop_start.filter(|_| ticks.len() > 1).into_iter().flat_map(|start| [start as usize, last]),
            );
            let key = |tick: usize| {
                let value = |&channel: &Channel| {
                    let (scale, rest) = conversion(part, channel);
                    (f64::from((self.unbroken_value(part, channel, tick) - rest) / scale) * 1e3).round() / 1e3 + 0.0
                };
                (format!("{:?}", seconds(tick)), channels.iter().map(value).chain([0.0; 2]).take(3).collect())
            };
            let keys: Map<String, Value> = ticks.into_iter().map(key).collect();
            let bone = if (part, property) == (Part::Body, "bend") { Part::Torso } else { part }.snake_name();
            if !keys.is_empty() {
                bones.entry(bone).or_insert_with(|| json!({}))[property] = keys.clone().into();
                bones.extend((property == "bend").then(|| (format!("{bone}_bend"), json!({"rotation": keys}))));
            }
        }
        let mut animation = json!({
            "loop": self.loop_start.is_some(),
            "animation_length": seconds(last),
            EXTRAS: {"name": self.title, "author": self.author, "applyBendToOtherBones": true},
            "bones": bones,
        });
        if let Some(lead_in) = self.lead_in() {
            animation["loopTick"] = seconds(lead_in.end - 1).into();
        }
        let name: String = self.title.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
        json!({"format_version": "1.8.0", "animations": {name: animation}})
    }

    /// As it is arrived at. One tick past a loop's end, that is its first value with the turns that it has gained.
    fn unbroken_value(&self, part: Part, channel: Channel, tick: usize) -> f32 {
        let on = |tick: usize| self.keys(part, channel).filter(move |key| key.0 == tick).map(|key| key.1);
        let gained =
            on(self.end as usize).next().zip(on(self.end as usize).last()).map_or(0.0, |(one, other)| one - other);
        let sampled = || self.sample(tick as f64)[(part, channel)];
        if tick > self.end as usize { sampled() + gained } else { on(tick).next().unwrap_or_else(sampled) }
    }
}
