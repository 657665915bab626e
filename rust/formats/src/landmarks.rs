//! `*.landmarks.json`: MediaPipe Pose world landmarks, frame by frame.

use std::fmt;

use glam::Vec3;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use understudy_motion::{LANDMARK_COUNT, Landmark, Source, limits};

use crate::{Defect, Document, Error, Filming, Header};

pub(crate) const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(expecting = "an object with \"fps\" and \"frames\"")]
struct File {
    version: Option<f64>,
    fps: f32,
    /// A frame in which nobody was found is null or empty.
    frames: Vec<Option<Vec<Point>>>,
    #[serde(default, rename = "understudy_video")]
    video: Option<Filming>,
}

fn invalid(defect: Defect) -> Error {
    Error::Invalid { format: "landmarks JSON", defect }
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Document, Error> {
    let file: File = understudy_files::parse_json(bytes).map_err(|error| invalid(Defect::Syntax(error.into())))?;
    if let Some(version) = file.version.filter(|&version| version != f64::from(VERSION)) {
        return Err(Error::OtherVersion { found: version, known: VERSION });
    }
    if !(1.0..=limits::FRAME_RATE).contains(&file.fps) {
        return Err(invalid(Defect::FrameRate(file.fps)));
    }
    limits::frame_count(file.frames.len() as f32 / file.fps, file.fps, LANDMARK_COUNT)?;
    let frame = |(number, points): (usize, Option<Vec<Point>>)| match points.unwrap_or_default() {
        points if points.is_empty() => Ok([Landmark::UNSEEN; LANDMARK_COUNT]),
        points if points.len() == LANDMARK_COUNT => Ok(std::array::from_fn(|at| points[at].0)),
        points => Err(invalid(Defect::PointCount { frame: number, points: points.len() })),
    };
    let frames: Vec<_> = file.frames.into_iter().enumerate().map(frame).collect::<Result<_, _>>()?;
    if is_flat(&frames) {
        return Err(Error::FlatLandmarks);
    }
    let source = match file.video {
        Some(video) => Source::from_footage(&frames, &video.to_footage(frames.len()), file.fps)?,
        None => Source::from_landmarks(&frames, file.fps)?,
    };
    let header = Header { format: "MediaPipe Pose landmarks".into(), unit: Some(1.0), up_axis: "-Y" };
    Ok(Document { header, source })
}

/// World landmarks lie both before and behind the hips. A third number that is never negative and never above 1 is a
/// visibility, or a filler.
fn is_flat(frames: &[[Landmark; LANDMARK_COUNT]]) -> bool {
    let found = frames.iter().filter(|frame| frame.iter().any(|point| point.position != frame[0].position));
    let mut third_numbers = found.flatten().map(|point| -point.position.z).filter(|z| !z.is_nan()).peekable();
    third_numbers.peek().is_some() && third_numbers.all(|z| (0.0..=1.0).contains(&z))
}

/// `[x, y, z, visibility]`, or an object with those keys.
struct Point(Landmark);

#[derive(Deserialize)]
struct Fields {
    x: f32,
    y: f32,
    z: f32,
    visibility: Option<f32>,
}

impl From<Fields> for Point {
    /// MediaPipe's Y points down, and its Z away from the camera.
    fn from(Fields { x, y, z, visibility }: Fields) -> Self {
        // Scripts fill in zeros for what the tracker lost. No real point lies exactly between the hips.
        if [x, y, z] == [0.0; 3] {
            return Self(Landmark::UNSEEN);
        }
        Self(Landmark { position: Vec3::new(x, -y, -z), visibility: visibility.unwrap_or(1.0) })
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PointVisitor)
    }
}

struct PointVisitor;

impl<'de> Visitor<'de> for PointVisitor {
    type Value = Point;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a point, as [x, y, z, visibility]")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Point, E> {
        Ok(Point(Landmark::UNSEEN))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Point, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map)).map(Point::from)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Point, A::Error> {
        let mut axis = |at| numbers.next_element()?.ok_or_else(|| de::Error::invalid_length(at, &self));
        let (x, y, z): (f32, f32, f32) = (axis(0)?, axis(1)?, axis(2)?);
        let visibility = numbers.next_element::<Option<f32>>()?.flatten();
        while numbers.next_element::<de::IgnoredAny>()?.is_some() {}
        Ok(Fields { x, y, z, visibility }.into())
    }
}
