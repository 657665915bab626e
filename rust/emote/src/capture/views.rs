//! `views.json`.

use std::path::{Component, Path};

use glam::{Mat3, Mat4, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::View;
use crate::camera::Lens;
use crate::{Camera, Error, limits};

const VERSION: u32 = 1;
const TICK_MS: f32 = 50.0;

#[derive(Serialize, Deserialize)]
struct File {
    #[serde(deserialize_with = "understudy_files::whole_number")]
    version: u32,
    tick_ms: f32,
    #[serde(deserialize_with = "understudy_files::whole_number")]
    width: u32,
    #[serde(deserialize_with = "understudy_files::whole_number")]
    height: u32,
    views: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    world_to_camera: Vec<f32>,
    projection: Vec<f32>,
}

/// The frames' size, and the views.
pub(super) fn read(path: &Path) -> Result<([u32; 2], Vec<View>), Error> {
    if !path.exists() {
        return Err(Error::file(
            path,
            "it is missing. Choose a capture's folder, which holds this file and a folder for each view",
        ));
    }
    let bytes = understudy_files::read_limited(path, limits::FILE_SIZE).map_err(|error| Error::file(path, error))?;
    let file: File = understudy_files::parse_json(&bytes).map_err(|error| Error::file(path, error))?;
    check(&file).map_err(|cause| Error::file(path, cause))?;
    let view = |entry: Entry| match camera(&entry) {
        Ok(camera) => Ok(View { name: entry.name, camera }),
        Err(cause) => Err(Error::file(
            path,
            format!("in view \"{}\", {cause}. A matrix is 16 numbers, column by column", entry.name),
        )),
    };
    Ok(([file.width, file.height], file.views.into_iter().map(view).collect::<Result<_, _>>()?))
}

fn check(file: &File) -> Result<(), String> {
    let is_a_folder_name =
        |name: &str| matches!(Path::new(name).components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
    let is_repeated = |name: &str| file.views.iter().filter(|view| view.name == name).count() > 1;
    if file.version != VERSION {
        Err(format!("it is at version {}, and this release reads version {VERSION}. Update Understudy", file.version))
    } else if file.tick_ms != TICK_MS {
        Err(format!("tick_ms is {}, and an emote's tick is {TICK_MS} ms. Capture 20 frames a second", file.tick_ms))
    } else if ![file.width, file.height].iter().all(|side| (16..=limits::IMAGE_SIDE).contains(side)) {
        Err(format!(
            "its frames are {}×{}. Keep each side within 16 to {}",
            file.width,
            file.height,
            limits::IMAGE_SIDE
        ))
    } else if !(2..=limits::VIEWS).contains(&file.views.len()) {
        Err(format!("it has {} views. Use 2 to {}; about ten is best", file.views.len(), limits::VIEWS))
    } else if let Some(view) = file.views.iter().find(|view| !is_a_folder_name(&view.name) || is_repeated(&view.name)) {
        Err(format!("\"{}\" cannot name a view. Give each the name of its own folder", view.name))
    } else {
        Ok(())
    }
}

fn camera(entry: &Entry) -> Result<Camera, String> {
    let matrix = |name: &str, numbers: &[f32]| match numbers.len() {
        16 if numbers.iter().all(|number| number.is_finite()) => Ok(Mat4::from_cols_slice(numbers)),
        16 => Err(format!("{name} is not all finite numbers")),
        count => Err(format!("{name} has {count} numbers")),
    };
    let (world_to_camera, projection) =
        (matrix("world_to_camera", &entry.world_to_camera)?, matrix("projection", &entry.projection)?);
    let axes = Mat3::from_mat4(world_to_camera);
    let square = axes.transpose() * axes / axes.x_axis.length_squared();
    if !world_to_camera.row(3).abs_diff_eq(Vec4::W, 1e-4)
        || !square.abs_diff_eq(Mat3::IDENTITY, 1e-2)
        || axes.determinant() <= 0.0
    {
        return Err("world_to_camera is not a rotation and a translation".into());
    }
    let last = projection.row(3);
    let is_projection =
        last.x == 0.0 && last.y == 0.0 && ((last.z < 0.0 && last.w == 0.0) || (last.z == 0.0 && last.w > 0.0));
    let is_upright = projection.x_axis.x > 0.0 && projection.y_axis.y > 0.0;
    let camera = Camera { world_to_camera, projection };
    // A transposed perspective matrix passes for one, but its -1 is in the wrong place.
    let is_transposed = projection.w_axis.z == -1.0 && last.z != -1.0 && last.w == 0.0;
    if !is_projection || !is_upright || is_transposed || !Lens::new(&camera, Vec2::ONE, 1.0).is_valid() {
        return Err("projection is neither perspective nor orthographic".into());
    }
    Ok(camera)
}

pub(super) fn to_json([width, height]: [u32; 2], views: &[View]) -> Result<Vec<u8>, String> {
    let entry = |view: &View| Entry {
        name: view.name.clone(),
        world_to_camera: view.camera.world_to_camera.to_cols_array().into(),
        projection: view.camera.projection.to_cols_array().into(),
    };
    let file = File { version: VERSION, tick_ms: TICK_MS, width, height, views: views.iter().map(entry).collect() };
    check(&file)?;
    serde_json::to_vec_pretty(&file).map_err(|error| error.to_string())
}
