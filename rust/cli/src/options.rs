//! The flags that match the Import dock's options.

use std::path::PathBuf;
use std::str::FromStr;

use understudy_formats::SourceReader;
use understudy_motion::{LoopMode, Options, Role, RootMotion};

#[derive(clap::Args)]
#[command(next_help_heading = "Source rig")]
pub(crate) struct RigOptions {
    /// Give a role to one of the source's bones, as in LeftHand=wrist.L; with no bone, to none. May be repeated
    #[arg(long = "role", value_name = "ROLE=BONE", value_parser = pair::<Role>)]
    roles: Vec<(Role, String)>,
    /// A file of the same rig, from which to take the rest pose
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
}

impl RigOptions {
    pub(crate) fn to_casting(&self) -> SourceReader {
        let mut reader = SourceReader::default();
        reader.roles.extend(self.roles.iter().cloned());
        reader.reference.clone_from(&self.reference);
        reader
    }
}

/// Reads `KEY=BONE`.
pub(crate) fn pair<Key: FromStr<Err: ToString>>(text: &str) -> Result<(Key, String), String> {
    let (key, bone) = text.split_once('=').ok_or("it needs two names with = between them")?;
    Ok((key.trim().parse().map_err(|error: Key::Err| error.to_string())?, bone.trim().into()))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Clip options")]
pub(crate) struct ClipOptions {
    /// What becomes of travel: in_place, root_bone or keep
    #[arg(long, default_value = "in_place", value_name = "MODE")]
    root_motion: RootMotion,
    /// Whether to close clips as loops: auto, linear or none
    #[arg(long = "loop", default_value = "auto", value_name = "MODE")]
    loop_mode: LoopMode,
    /// Seconds to cut from the start of each take
    #[arg(long, default_value_t = 0.0, value_name = "SECONDS")]
    trim_start: f32,
    /// Seconds to cut from the end of each take
    #[arg(long, default_value_t = 0.0, value_name = "SECONDS")]
    trim_end: f32,
    /// Frames a second [default: the source's]
    #[arg(long)]
    fps: Option<f32>,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    /// Smooth jitter over this many seconds; 0.05 suits most motion capture
    #[arg(long, default_value_t = 0.0, value_name = "SECONDS")]
    smoothing: f32,
    /// Do not hold planted feet
    #[arg(long)]
    no_foot_contacts: bool,
    /// Do not hold hands that meet each other or the floor
    #[arg(long)]
    no_hand_contacts: bool,
    /// Millimetres by which dropping keys may move any point of the body
    #[arg(long, default_value_t = 1.0, value_name = "MM")]
    max_error: f32,
    /// Let a source bone outside the body, such as a weapon's, drive one of the target's. May be repeated
    #[arg(long = "prop", value_name = "SOURCE=TARGET", value_parser = pair::<String>)]
    props: Vec<(String, String)>,
}

impl ClipOptions {
    pub(crate) fn to_options(&self) -> Options {
        let mut options = Options::default();
        options.root_motion = self.root_motion;
        options.loop_mode = self.loop_mode;
        options.trim_start = self.trim_start;
        options.trim_end = self.trim_end;
        options.frame_rate = self.fps;
        options.mirror = self.mirror;
        options.smoothing = self.smoothing;
        options.foot_contacts = !self.no_foot_contacts;
        options.hand_contacts = !self.no_hand_contacts;
        options.max_error = self.max_error / 1000.0;
        options.props.extend(self.props.iter().cloned());
        options
    }
}
