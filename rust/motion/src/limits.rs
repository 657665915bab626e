//! The largest inputs that are accepted. Each is well above what people bring.

/// Bones or nodes in one skeleton.
pub const BONES: usize = 4096;
/// Bones from the top of a hierarchy to its deepest leaf.
pub const DEPTH: usize = 256;
/// Humanoids that are read from one file. Each costs a search of all its bones.
pub const FIGURES: usize = 16;
/// Seconds in one clip.
pub const DURATION: f32 = 3600.0;
/// Named ranges of one file.
pub const SEGMENTS: usize = 1000;
/// Layers in one composite.
pub const LAYERS: usize = 64;
/// Vertices, and triangles, of a skin that are measured. Meshes beyond that do not count as body.
pub const SKIN_SIZE: usize = 2_000_000;
/// Frames a second.
pub const FRAME_RATE: f32 = 1000.0;
/// Frames times bones, in one clip or over all the takes of a file: an hour of 100 bones at 60 frames a second.
pub const BONE_FRAMES: usize = 22_000_000;

/// The frames that sample `duration` seconds at `frame_rate`, both ends included.
pub fn frame_count(duration: f32, frame_rate: f32, bones: usize) -> Result<usize, crate::Error> {
    let frames = ((duration * frame_rate).round() as usize).max(1).saturating_add(1);
    let allowed = (0.0..=DURATION).contains(&duration) && frames.saturating_mul(bones) <= BONE_FRAMES;
    if allowed { Ok(frames) } else { Err(crate::Error::TooLong { duration, frame_rate, bones }) }
}
