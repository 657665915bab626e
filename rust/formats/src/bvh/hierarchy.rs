//! The first half of a BVH file.

use glam::Vec3;
use understudy_motion::{Bone, Transform, limits};

use super::line::Line;
use crate::{Defect, Error};

/// What one column of the frames means. The number is an axis.
#[derive(Clone, Copy)]
pub(super) enum Channel {
    Position(usize),
    Rotation(usize),
    Scale,
}

#[derive(Default)]
pub(super) struct Hierarchy {
    pub bones: Vec<Bone>,
    /// By bone.
    pub channels: Vec<Vec<Channel>>,
}

impl Hierarchy {
    /// Reads up to and including the line `MOTION`.
    pub(super) fn read<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Self, Error> {
        let first = lines.next().ok_or(Error::Truncated)?;
        if !first.text.eq_ignore_ascii_case("HIERARCHY") {
            return Err(first.invalid(Defect::Expected("HIERARCHY")));
        }
        let (mut hierarchy, mut open) = (Self::default(), Vec::<usize>::new());
        for (line, keyword, rest) in lines.flat_map(|line| statements(line.text).map(move |it| (line, it.0, it.1))) {
            match (keyword.to_ascii_uppercase().as_str(), open.last().copied()) {
                ("{", _) => {}
                ("ROOT", parent @ None) | ("JOINT", parent @ Some(_)) => open.push(hierarchy.add(rest.trim(), parent)?),
                ("END", Some(parent)) => {
                    let name = format!("{}_end", hierarchy.bones[parent].name);
                    open.push(hierarchy.add(&name, Some(parent))?);
                }
                ("OFFSET", Some(bone)) => hierarchy.bones[bone].rest.translation = offset(line, rest)?,
                ("CHANNELS", Some(bone)) => hierarchy.channels[bone] = channels(line, rest)?,
                ("}", Some(_)) => _ = open.pop(),
                ("MOTION", None) => return Ok(hierarchy),
                ("MOTION", Some(bone)) => {
                    return Err(line.invalid(Defect::UnclosedJoint(hierarchy.bones[bone].name.clone())));
                }
                _ => return Err(line.invalid(Defect::Unexpected(keyword.into()))),
            }
        }
        Err(Error::Truncated)
    }

    fn add(&mut self, name: &str, parent: Option<usize>) -> Result<usize, Error> {
        if self.bones.len() == limits::BONES {
            return Err(understudy_motion::Error::TooManyBones(limits::BONES + 1).into());
        }
        self.bones.push(Bone { name: name.into(), parent, rest: Transform::IDENTITY });
        self.channels.push(Vec::new());
        Ok(self.bones.len() - 1)
    }
}

/// Each keyword or brace of a line, with the words that follow it. Some writers put a whole joint on one line.
fn statements(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_brace = |letter: char| matches!(letter, '{' | '}');
    std::iter::from_fn(move || {
        text = text.trim_start();
        let first = text.chars().next()?;
        let word_end = |text: &str| text.find(|it: char| it.is_whitespace() || is_brace(it)).unwrap_or(text.len());
        let (keyword, rest) = text.split_at(if is_brace(first) { 1 } else { word_end(text) });
        // A name may have spaces, and any word in it.
        let is_named = ["ROOT", "JOINT", "END"].iter().any(|named| keyword.eq_ignore_ascii_case(named));
        let mut after = rest;
        while !is_brace(first) {
            let (word, later) = after.trim_start().split_at(word_end(after.trim_start()));
            let is_keyword = ["OFFSET", "CHANNELS", "JOINT", "END"].iter().any(|it| word.eq_ignore_ascii_case(it));
            if word.is_empty() || (is_keyword && !is_named) {
                break;
            }
            after = later;
        }
        text = after;
        Some((keyword, &rest[..rest.len() - after.len()]))
    })
}

fn offset(line: Line, text: &str) -> Result<Vec3, Error> {
    match text.split_whitespace().take(4).map(|word| line.number(word)).collect::<Result<Vec<_>, _>>()?[..] {
        [x, y, z] => Ok(Vec3::new(x, y, z)),
        _ => Err(line.invalid(Defect::OffsetLength)),
    }
}

fn channels(line: Line, text: &str) -> Result<Vec<Channel>, Error> {
    let channel = |word: &str| {
        let name = word.to_ascii_lowercase();
        match (name.chars().next().and_then(|axis| "xyz".find(axis)), name.get(1..)) {
            (Some(axis), Some("position")) => Ok(Channel::Position(axis)),
            (Some(axis), Some("rotation")) => Ok(Channel::Rotation(axis)),
            (Some(_), Some("scale")) => Ok(Channel::Scale),
            _ => Err(line.invalid(Defect::NotAChannel(word.into()))),
        }
    };
    let mut words = text.split_whitespace();
    let count = line.number(words.next().unwrap_or(""))?;
    let channels: Vec<Channel> = words.take(9).map(channel).collect::<Result<_, _>>()?;
    if channels.len() as f32 != count {
        return Err(line.invalid(Defect::ChannelCount { promised: count, named: channels.len() }));
    }
    Ok(channels)
}
