//! A finished emote on disk, with its icon.

use std::path::Path;

use glam::{Mat4, Vec3};
use image::RgbaImage;
use serde_json::Value;
use understudy_figure::{Figure, Model, Pose, Skin};

use super::Finished;
use crate::{Camera, Error, FileProblem, Lighting, Output, Warning, disk, render};

/// Pixels along a side.
const ICON_SIZE: u32 = 256;

impl Finished {
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.emote.to_json())
    }

    /// Bedrock's JSON if the name ends as Blockbench's do, and otherwise Emotecraft's.
    fn contents(&self, path: &Path) -> Value {
        let is_bedrock = path.to_string_lossy().to_lowercase().ends_with(".animation.json");
        if is_bedrock { self.emote.to_bedrock() } else { self.emote.to_json() }
    }

    /// Gives the file's text.
    pub fn write_to(&self, output: &Output) -> Result<String, Error> {
        output.write_json(self.contents(&output.path))
    }

    /// For a `path` that the user has confirmed in a file dialog. It replaces any emote, but no other kind of file.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        if path.metadata().is_ok_and(|file| file.len() > 0) && disk::read_emote(path).is_err() {
            return Err(Error::file(path, FileProblem::NotAnEmote));
        }
        disk::write(path, format!("{:#}\n", self.contents(path)).as_bytes())
    }

    /// Beside the `emote`, under the name by which the mod looks for it. A picture that is there already stays, unless it
    /// is an icon of ours.
    pub fn write_icon(&self, emote: &Output, skin: &Skin) -> Option<Warning> {
        let path = emote.path.with_extension("png");
        let output = Output { path, source: "icon".into(), inputs: emote.inputs.clone(), force: false };
        output.write_png(&self.icon(skin)).err().map(|cause| Warning::NoIcon(cause.into()))
    }

    /// The pose that is furthest from rest, from the front and a little aside.
    fn icon(&self, skin: &Skin) -> RgbaImage {
        let points = |figure: &Figure| figure.landmarks(skin.is_slim());
        let rest = points(&Figure::new(&Pose::default()));
        let apart =
            |figure: &Figure| points(figure).iter().zip(&rest).map(|(own, rest)| own.distance(*rest)).sum::<f32>();
        let figures = self.emote.main_ticks().map(|tick| Figure::new(&self.emote.sample(tick as f64)));
        let figure = figures.max_by(|one, other| apart(one).total_cmp(&apart(other))).expect("an emote has a tick");

        let world_to_camera = Mat4::look_at_rh(Vec3::new(40.0, 25.0, 100.0), Vec3::ZERO, Vec3::Y);
        let seen = points(&figure).into_iter().map(|point| world_to_camera.transform_point3(point));
        let (low, high) = seen.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let (middle, half) = (low.midpoint(high), (high - low).truncate().max_element() / 2.0 + 2.5);
        let projection =
            Mat4::orthographic_rh_gl(middle.x - half, middle.x + half, middle.y - half, middle.y + half, 1.0, 1e3);
        render(
            &Model::new(skin.clone()),
            &figure,
            &Camera { world_to_camera, projection },
            [ICON_SIZE; 2],
            Lighting::default(),
        )
    }
}
