//! Biovision hierarchy: a tree of joints, then a line of numbers for each frame.

mod hierarchy;
mod line;
mod standing;

use glam::{Quat, Vec3};
use understudy_motion::{Clip, Skeleton, Source, Track, Transform, limits};

use self::hierarchy::{Channel, Hierarchy};
use self::line::Line;
use self::standing::Up;
use crate::{Defect, Document, Error, Header, frame_rate};

pub(crate) fn parse(bytes: &[u8]) -> Result<Document, Error> {
    let text = understudy_files::decode(bytes);
    let mut lines = Line::all_in(&text);
    let Hierarchy { bones, channels } = Hierarchy::read(&mut lines)?;
    let skeleton = Skeleton::new(bones, Transform::IDENTITY)?;
    let mut take = take(&skeleton, &channels, &mut lines)?;
    let (skeleton, up) = standing::stand(&skeleton, &mut take)?;
    let header = Header { format: "BVH".into(), unit: None, up_axis: if up == Up::Z { "+Z" } else { "+Y" } };
    Ok(Document { header, source: Source::new(skeleton, vec![take]) })
}

/// The number on a line such as `Frames: 120`.
fn field<'a>(lines: &mut impl Iterator<Item = Line<'a>>, label: &'static str) -> Result<(f32, Line<'a>), Error> {
    let line = lines.next().ok_or(Error::Truncated)?;
    let is_label =
        |text: &str| text.split_whitespace().collect::<String>().eq_ignore_ascii_case(&label.replace([' ', ':'], ""));
    match line.text.split_once(':') {
        Some((text, value)) if is_label(text) => Ok((line.number(value.trim())?, line)),
        _ => Err(line.invalid(Defect::Expected(label))),
    }
}

/// What the last digit of the number that ends `text` is worth.
fn last_digit(text: &str) -> f64 {
    let decimals = text.rsplit_once('.').map_or("", |parts| parts.1).to_ascii_lowercase();
    let (decimals, exponent) = decimals.split_once('e').unwrap_or((&decimals, "0"));
    10_f64.powf(exponent.parse().unwrap_or(0.0) - decimals.len() as f64)
}

fn take<'a>(
    skeleton: &Skeleton,
    channels: &[Vec<Channel>],
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<Clip, Error> {
    let (declared, _) = field(lines, "Frames:")?;
    let (step, line) = field(lines, "Frame Time:")?;
    // A single pose needs no time.
    let is_pose = step == 0.0 && declared <= 1.0;
    let frame_rate = if is_pose { frame_rate::USUAL } else { frame_rate::of_step(step.into(), last_digit(line.text)) };
    if !(1.0..=limits::FRAME_RATE).contains(&frame_rate) {
        return Err(line.invalid(Defect::FrameTime(step)));
    }
    let within_limits = |frames: f32| limits::frame_count(frames.max(0.0) / frame_rate, frame_rate, channels.len());
    within_limits(declared - 1.0)?;

    let mut tracks: Vec<Track> = (0..channels.len()).map(|bone| Track { bone, ..Track::default() }).collect();
    let (width, mut frames, mut lines) = (channels.iter().map(Vec::len).sum::<usize>(), 0, lines.peekable());
    while let Some(line) = lines.next() {
        within_limits(frames as f32)?;
        match line.text.split_whitespace().count() {
            count if count == width => add_frame(&mut tracks, skeleton, channels, line, frames as f32 / frame_rate)?,
            count if count < width && frames > 0 && lines.peek().is_none() => return Err(Error::Truncated),
            numbers => return Err(line.invalid(Defect::FrameWidth { numbers, channels: width })),
        }
        frames += 1;
    }
    // Some writers count a frame that they never write.
    let is_one_short = frames > 1 && (frames + 1) as f32 == declared;
    if (frames as f32) < declared && !is_one_short {
        return Err(Error::Truncated);
    }
    if is_pose && frames > 1 {
        return Err(line.invalid(Defect::FrameTime(step)));
    }
    tracks.retain(|track| !track.rotation.is_empty());
    Ok(Clip::new("Motion", (frames.max(1) - 1) as f32 / frame_rate, frame_rate, tracks))
}

fn add_frame(
    tracks: &mut [Track],
    skeleton: &Skeleton,
    channels: &[Vec<Channel>],
    line: Line,
    time: f32,
) -> Result<(), Error> {
    let mut words = line.text.split_whitespace();
    for ((track, channels), bone) in tracks.iter_mut().zip(channels).zip(skeleton.bones()) {
        let (mut position, mut rotation) = (None, Quat::IDENTITY);
        for (&channel, word) in channels.iter().zip(&mut words) {
            let value = line.number(word)?;
            match channel {
                Channel::Position(axis) => position.get_or_insert(bone.rest.translation)[axis] = value,
                Channel::Rotation(axis) => rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
                Channel::Scale => {}
            }
        }
        if let Some(position) = position {
            // A position replaces the offset, but some writers fill the channels of every joint with zeros.
            let is_filler = bone.parent.is_some() && position == Vec3::ZERO;
            track.translation.push(time, if is_filler { bone.rest.translation } else { position });
        }
        if !channels.is_empty() {
            track.rotation.push(time, rotation);
        }
    }
    Ok(())
}
