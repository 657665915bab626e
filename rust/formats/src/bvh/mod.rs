//! Biovision hierarchy: a tree of joints, then a line of numbers for each frame.

mod hierarchy;
mod line;

use glam::{Quat, Vec3};
use understudy_motion::{Clip, Skeleton, Source, Track, Transform, limits};

use self::hierarchy::{Channel, Hierarchy};
use self::line::Line;
use crate::{Defect, Document, Error, Header};

pub(crate) fn parse(bytes: &[u8]) -> Result<Document, Error> {
    let text = understudy_files::decode(bytes);
    let mut lines = Line::all_in(&text);
    let Hierarchy { bones, channels } = Hierarchy::read(&mut lines)?;
    let skeleton = Skeleton::new(bones, Transform::IDENTITY)?;
    let take = take(&skeleton, &channels, &mut lines)?;

    let is_z_up = is_z_up(&skeleton, &take);
    let rotation = Quat::from_rotation_x(if is_z_up { -std::f32::consts::FRAC_PI_2 } else { 0.0 });
    let skeleton = Skeleton::new(skeleton.bones().to_vec(), Transform { rotation, ..Transform::IDENTITY })?;
    let header = Header { format: "BVH".into(), unit: None, up_axis: if is_z_up { "+Z" } else { "+Y" } };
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

fn take<'a>(
    skeleton: &Skeleton,
    channels: &[Vec<Channel>],
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<Clip, Error> {
    let (declared, _) = field(lines, "Frames:")?;
    let (step, line) = field(lines, "Frame Time:")?;
    // The time is written with a few digits, so 1/120 reads as 0.0083.
    let whole = (1.0 / step).round();
    let frame_rate = if (1.0 / whole - step).abs() < 5e-5 { whole } else { 1.0 / step };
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
    if (frames as f32) < declared {
        return Err(Error::Truncated);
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

/// The format says Y, but Blender writes Z. There, the body is mostly long in Z, and ends where Z is zero.
fn is_z_up(skeleton: &Skeleton, take: &Clip) -> bool {
    let stands_along_z = |at: &u8| {
        let joints = skeleton.world_matrices(&take.pose(skeleton, take.duration * f32::from(*at) / 8.0));
        let joints = joints.iter().map(|matrix| matrix.w_axis.truncate());
        let (low, high) = (joints.clone().fold(Vec3::MAX, Vec3::min), joints.fold(Vec3::MIN, Vec3::max));
        let size = high - low;
        size.z > 1.2 * size.y && low.z.abs() < 0.15 * size.z
    };
    (0..=8).filter(stands_along_z).count() > 4
}
