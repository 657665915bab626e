//! `.emotecraft`: the mod's network packet, saved. Numbers are big-endian.
//!
//! It is a list of sections. The motion is in the classic player's layout, versions 1 to 4, or the current one's, 1 to 6.

use std::collections::BTreeMap;

use glam::Vec3;

use super::easing::Easing;
use super::error::EmoteError::{self, BinaryMolang, Damaged, NewerBinary};
use super::error::LARGEST_VALUE;
use super::molang::Expression;
use super::read::text;
use super::timeline::{MOST_WORK, Timeline, bone_key};
use super::track::{Curve, TimedKey};
use super::{Emote, Key};
use crate::{Channel, Part};

const CLASSIC: u8 = 0x00;
const CURRENT: u8 = 0x99;
const NAMES: u8 = 0x11;
/// The kind of expression that is a plain number.
const NUMBER: u8 = 5;

type Result<T> = std::result::Result<T, EmoteError>;

/// It begins with a small version in four bytes, as no text does.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0; 3])
}

pub(super) fn read(bytes: &[u8]) -> Result<Emote> {
    let (mut file, mut sections) = (Reader(bytes), BTreeMap::new());
    file.take(5)?;
    for _ in 0..file.byte()? {
        let (kind, version) = (file.byte()?, file.byte()?);
        sections.insert(kind, (version, Reader(file.sized()?)));
    }
    let emote = match (sections.remove(&CURRENT), sections.remove(&CLASSIC)) {
        (Some((version @ 1..=6, mut section)), _) => section.current(version)?.bake(&mut { MOST_WORK })?,
        (_, Some((version @ 1..=4, mut section))) => section.classic(version)?,
        (Some((version, _)), _) | (_, Some((version, _))) => return Err(NewerBinary(version)),
        (None, None) => return Err(Damaged),
    };
    let mut names = sections.remove(&NAMES).map_or(Reader(&[]), |(_, section)| section);
    let [title, _, author] = [(); 3].map(|()| {
        let words = String::from_utf8_lossy(names.sized().unwrap_or_default());
        serde_json::from_str(&words).map_or_else(|_| words.to_string(), |component| text(&component))
    });
    Ok(Emote { title, author, ..emote })
}

/// The name of the easing that has this number.
fn easing_name(number: usize) -> String {
    const FAMILIES: [&str; 10] =
        ["sine", "cubic", "quad", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"];
    match number {
        1 => "constant".into(),
        6..=35 => format!("{}{}", ["in", "out", "inout"][number % 3], FAMILIES[number / 3 - 2]),
        36..=38 => ["catmullrom", "step", "bezier"][number - 36].into(),
        _ => "linear".into(),
    }
}

/// What is left to read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or(Damaged)
    }

    fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    fn flag(&mut self) -> Result<bool> {
        Ok(self.byte()? != 0)
    }

    fn int(&mut self) -> Result<i32> {
        self.take(4)?.try_into().map(i32::from_be_bytes).map_err(|_| Damaged)
    }

    /// None for the NaN that stands for nothing.
    fn float_if_any(&mut self) -> Result<Option<f32>> {
        Ok(Some(f32::from_bits(self.int()?.cast_unsigned())).filter(|it| f64::from(it.abs()) <= LARGEST_VALUE))
    }

    fn float(&mut self) -> Result<f32> {
        self.float_if_any()?.ok_or(Damaged)
    }

    fn sized(&mut self) -> Result<&'a [u8]> {
        let size = self.int()?.try_into().map_err(|_| Damaged)?;
        self.take(size)
    }

    /// Seven bits a byte, the lowest first.
    fn varint(&mut self) -> Result<usize> {
        let size = self.0.iter().take(4).position(|byte| byte & 0x80 == 0).ok_or(Damaged)? + 1;
        Ok(self.take(size)?.iter().rev().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f)))
    }

    fn name(&mut self) -> Result<String> {
        let size = self.varint()?;
        Ok(bone_key(&String::from_utf8_lossy(self.take(size)?)))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.varint()?).map(|_| item(self)).collect()
    }

    fn tick(&mut self) -> Result<i32> {
        match self.int()? {
            tick if tick > Emote::MAX_TICKS as i32 => Err(EmoteError::TooLong { key: "tick", tick: tick.into() }),
            tick => Ok(tick.max(0)),
        }
    }

    fn classic(&mut self, version: u8) -> Result<Emote> {
        self.take(4)?;
        let (begin, end, stop) = (self.tick()?, self.tick()?, self.tick()?);
        let (end, is_loop, return_tick) = (end.max(begin + 1), self.flag()?, self.tick()?);
        let (eases_before, _, key_size) = (self.flag()?, self.flag()?, self.byte()?.into());
        let mut curves = BTreeMap::new();
        let fixed = [Part::Head, Part::Body, Part::RightArm, Part::LeftArm, Part::RightLeg, Part::LeftLeg];
        for index in 0..if version == 1 { fixed.len() } else { self.int()?.max(0) as usize } {
            let name = if version == 1 {
                fixed[index % fixed.len()].name().into()
            } else {
                String::from_utf8_lossy(self.sized()?)
            };
            let bends = name != "head" && !name.ends_with("Item");
            let channels = Channel::ALL[..6].iter().chain([Channel::Axis, Channel::Bend].iter().filter(|_| bends));
            let scales = std::iter::repeat_n(None, if version >= 3 { 3 } else { 0 });
            for channel in channels.copied().map(Some).chain(scales) {
                let is_enabled = version == 1 || self.flag()?;
                let keys = (0..self.int()?).map(|_| Reader(self.take(key_size)?).classic_key());
                let mut keys = keys.collect::<Result<Vec<Key>>>()?;
                keys.sort_by_key(|key| key.tick);
                curves
                    .extend(Part::named(&name).zip(channel).filter(|_| is_enabled && !keys.is_empty()).zip(Some(keys)));
            }
        }
        let (stop, loop_start) = (if stop > end { stop } else { end + 3 }, is_loop.then_some(return_tick.min(end)));
        Ok(Emote { title: String::new(), author: String::new(), begin, end, stop, loop_start, eases_before, curves })
    }

    fn classic_key(&mut self) -> Result<Key> {
        Ok(Key { tick: self.tick()?, value: self.float()?, easing: Easing::named(&easing_name(self.byte()?.into())) })
    }

    fn current(&mut self, version: u8) -> Result<Timeline> {
        self.take(4)?;
        let mut timeline = if version >= 6 { self.packed_heading()? } else { self.heading(version)? };
        self.take(16)?;
        let from_rest = timeline.start == 1;
        let bones = self.list(|bone| {
            let (name, present) = (bone.name()?, if version >= 6 { bone.varint()? } else { usize::MAX });
            let mut tracks: [Vec<TimedKey>; 7] = Default::default();
            // Rotation, position, scale and bend, as places among the timeline's channels.
            let places = [Some(3), Some(4), Some(5), Some(0), Some(1), Some(2), None, None, None, Some(6)];
            for (_, place) in places.into_iter().enumerate().filter(|(bit, _)| present >> bit & 1 == 1) {
                let is_reversed = version < 4 && name == "body" && matches!(place, Some(0 | 3 | 4));
                let unit =
                    if place >= Some(3) { 1f32.to_degrees() } else { 1.0 } * if is_reversed { -1.0 } else { 1.0 };
                let keys = bone.track(version, unit, from_rest)?;
                place.into_iter().zip([keys]).for_each(|(place, keys)| tracks[place] = keys);
            }
            Ok((name, tracks))
        })?;
        timeline.bones = bones.into_iter().collect();
        // Sounds, particles and instructions: each has a time and so many texts.
        for texts in [1, 3, 1] {
            self.list(|event| event.take(4).and_then(|_| (0..texts).try_for_each(|_| event.name().map(drop))))?;
        }
        let pivots = self.list(|bone| Ok((bone.name()?, Vec3::new(bone.float()?, bone.float()?, bone.float()?))))?;
        timeline.pivots = pivots.into_iter().collect();
        timeline.parents = self.list(|bone| Ok((bone.name()?, bone.name()?)))?.into_iter().collect();
        Ok(timeline)
    }

    fn heading(&mut self, version: u8) -> Result<Timeline> {
        let length = self.float()?;
        let return_to = (self.flag()? && !self.flag()?).then(|| self.float()).transpose()?;
        let (start, _, end) = (self.flag()?.into(), self.float_if_any()?, self.float_if_any()?);
        let carries = version == 1 || self.take(2)?[0] != 0;
        Ok(Timeline { ticks: end.unwrap_or(length), return_to, start, carries, ..Timeline::default() })
    }

    fn packed_heading(&mut self) -> Result<Timeline> {
        let flags = self.varint()?;
        let [repeats, holds, is_classic, carries, _, has_begin, has_end] =
            std::array::from_fn(|bit| flags >> bit & 1 == 1);
        let length = self.float()?;
        let mut optional = |is_there: bool| is_there.then(|| self.float()).transpose();
        let (return_to, _, end) = (optional(repeats && !holds)?, optional(has_begin)?, optional(has_end)?);
        Ok(Timeline {
            ticks: end.unwrap_or(length),
            return_to,
            start: is_classic.into(),
            carries,
            ..Timeline::default()
        })
    }

    /// Each key has the ticks since the one before. A Bézier key has both handles of the curve that leads to it.
    fn track(&mut self, version: u8, unit: f32, from_rest: bool) -> Result<Vec<TimedKey>> {
        let rest = TimedKey { ticks: 0.0, value: Expression::Number(0.0), curve: Curve::LINEAR };
        let mut keys = Vec::from_iter(from_rest.then_some(rest));
        for (ticks, value, easing, numbers) in
            self.list(|key| if version >= 6 { key.packed_key() } else { key.key() })?
        {
            let handle = |at: usize| numbers.get(at..at + 2).map(|it| [it[0] * unit, it[1]]);
            let curve = match Curve::named(&easing_name(easing), &numbers) {
                Curve::Bezier(_) => Curve::Span([handle(2).unwrap_or([0.0, 0.1]), handle(0).unwrap_or_default()]),
                other => other,
            };
            let ticks = keys.last().map_or(0.0, |key| key.ticks) + ticks.max(0.0);
            keys.push(TimedKey { ticks, value: Expression::Number(value * unit), curve });
        }
        Ok(keys.split_off(usize::from(from_rest && keys.len() == 1)))
    }

    fn key(&mut self) -> Result<(f32, f32, usize, Vec<f32>)> {
        Ok((self.float()?, self.expression()?.unwrap_or(0.0), self.byte()?.into(), self.easing_numbers()?))
    }

    fn packed_key(&mut self) -> Result<(f32, f32, usize, Vec<f32>)> {
        let flags = self.varint()?;
        let [is_constant, has_numbers, is_at_once, is_next] = std::array::from_fn(|bit| flags >> bit & 1 == 1);
        let value = if is_constant { self.float()? } else { self.expression()?.unwrap_or(0.0) };
        let ticks = if is_at_once || is_next { is_next.into() } else { self.float()? };
        Ok((ticks, value, flags >> 4, if has_numbers { self.easing_numbers()? } else { Vec::new() }))
    }

    fn easing_numbers(&mut self) -> Result<Vec<f32>> {
        Ok(self.list(Self::expression)?.into_iter().flatten().collect())
    }

    /// None if it is empty.
    fn expression(&mut self) -> Result<Option<f32>> {
        Ok(self.list(|part| if part.byte()? == NUMBER { part.float() } else { Err(BinaryMolang) })?.pop())
    }
}
