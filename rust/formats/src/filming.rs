//! What a landmarks file has more of, if our own tracker made it.

use std::path::Path;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use understudy_files::{parse_json, read_limited};
use understudy_motion::Footage;

use crate::{Format, landmarks};

/// In MediaPipe's axes, with Y down and Z away from the camera.
#[derive(Clone, Debug)]
pub struct LandmarksFile {
    pub fps: f32,
    /// Each point's place in metres, and its visibility. None where nobody was found.
    pub frames: Vec<Option<Vec<[f32; 4]>>>,
    pub video: Filming,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Filming {
    /// Of the video's file.
    pub name: String,
    pub sha256: String,
    /// The width and the height that `pixels` count in.
    pub size: [usize; 2],
    pub cuts: Vec<usize>,
    pub camera_moves: bool,
    pub several_people: bool,
    /// These two are by frame. Hands are the left and the right.
    pub pixels: Vec<Option<Vec<[f32; 2]>>>,
    pub hands: Vec<[Option<Vec<[f32; 3]>>; 2]>,
}

impl LandmarksFile {
    pub fn to_json(&self) -> Vec<u8> {
        #[derive(Serialize)]
        struct File<'a> {
            version: u32,
            fps: f32,
            frames: &'a [Option<Vec<[f32; 4]>>],
            understudy_video: &'a Filming,
        }
        let file =
            File { version: landmarks::VERSION, fps: self.fps, frames: &self.frames, understudy_video: &self.video };
        serde_json::to_vec(&file).expect("it has nothing but numbers and text")
    }
}

impl Filming {
    /// None unless `path` is a landmarks file that our tracker made.
    pub fn in_file(path: &Path) -> Option<Self> {
        #[derive(Deserialize)]
        struct File {
            understudy_video: Filming,
        }
        Some(parse_json::<File>(&read_limited(path, Format::Landmarks.max_size()).ok()?).ok()?.understudy_video)
    }

    /// The frames of the video that the take is of.
    pub fn shot(&self) -> std::ops::Range<usize> {
        self.to_footage(self.pixels.len()).longest_shot()
    }

    /// For so many frames. What is missing from a frame is no number.
    pub(crate) fn to_footage(&self, count: usize) -> Footage {
        let size = Vec2::new(self.size[0] as f32, self.size[1] as f32);
        let picture = |frame: usize| {
            let points = self.pixels.get(frame).and_then(Option::as_deref).unwrap_or_default();
            let from_middle =
                |pixel: &[f32; 2]| (Vec2::from(*pixel) - size / 2.0) * Vec2::new(1.0, -1.0) / size.max_element();
            std::array::from_fn(|point| points.get(point).map_or(Vec2::NAN, from_middle))
        };
        let hand = |frame: usize, side: usize| {
            let points = self.hands.get(frame)?[side].as_ref()?.iter().map(|&[x, y, z]| Vec3::new(x, -y, -z));
            points.filter(|point| point.is_finite()).collect::<Vec<_>>().try_into().ok()
        };
        Footage {
            picture: (0..count).map(picture).collect(),
            corner: size / 2.0 / size.max_element(),
            hands: (0..count).map(|frame| [0, 1].map(|side| hand(frame, side))).collect(),
            cuts: self.cuts.clone(),
            camera_moves: self.camera_moves,
            has_several_people: self.several_people,
        }
    }
}
