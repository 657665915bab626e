//! The largest inputs that are accepted. Each is well above what people bring.

/// Cameras in a capture.
pub const VIEWS: usize = 64;
/// Ticks in a capture.
pub const TICKS: usize = understudy_figure::Emote::MAX_TICKS;
/// Ticks that are measured in one go: five minutes.
pub const MEASURED_TICKS: usize = 6000;
/// Of a GIF, a video or a folder of pictures.
pub const FOOTAGE_SECONDS: u32 = 60;
/// Pixels along a side of a frame or a skin.
pub const IMAGE_SIDE: u32 = 4096;
/// Bytes in a JSON or PNG file.
pub const FILE_SIZE: u64 = understudy_figure::Emote::MAX_SIZE;
