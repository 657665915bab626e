//! `views.json`.

use std::path::{Component, Path};

use glam::{Mat3, Mat4, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use crate::camera::Lens;
use crate::{Camera, Error, FileProblem, ViewProblem, disk, limits};

const VERSION: u32 = 1;
const TICK_MS: f32 = 50.0;

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The folder that has its frames.
    pub name: String,
    pub camera: Camera,
}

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
    understudy_stamp: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    world_to_camera: Vec<f32>,
    projection: Vec<f32>,
}

/// The frames' size, the views, and the stamp of a capture that we made.
type Contents = ([u32; 2], Vec<View>, Option<String>);

pub(super) fn read(path: &Path) -> Result<Contents, Error> {
    parse(&disk::read(path)?).map_err(|problem| Error::file(path, problem))
}

fn parse(bytes: &[u8]) -> Result<Contents, FileProblem> {
    let file: File = understudy_files::parse_json(bytes)?;
    check(&file)?;
    let view = |entry: Entry| match camera(&entry) {
        Ok(camera) => Ok(View { name: entry.name, camera }),
        Err(problem) => Err(FileProblem::View { name: entry.name, problem }),
    };
    let views = file.views.into_iter().map(view).collect::<Result<_, _>>()?;
    Ok(([file.width, file.height], views, file.understudy_stamp))
}

fn check(file: &File) -> Result<(), FileProblem> {
    let is_a_folder_name =
        |name: &str| matches!(Path::new(name).components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
    let is_repeated = |name: &str| file.views.iter().filter(|view| view.name == name).count() > 1;
    if file.version != VERSION {
        Err(FileProblem::OtherVersion { found: file.version, known: VERSION })
    } else if file.tick_ms != TICK_MS {
        Err(FileProblem::TickLength(file.tick_ms))
    } else if ![file.width, file.height].iter().all(|side| (16..=limits::IMAGE_SIDE).contains(side)) {
        Err(FileProblem::FrameSize { width: file.width, height: file.height })
    } else if !(2..=limits::VIEWS).contains(&file.views.len()) {
        Err(FileProblem::ViewCount(file.views.len()))
    } else if let Some(view) = file.views.iter().find(|view| !is_a_folder_name(&view.name) || is_repeated(&view.name)) {
        Err(FileProblem::ViewName(view.name.clone()))
    } else {
        Ok(())
    }
}

fn camera(entry: &Entry) -> Result<Camera, ViewProblem> {
    let matrix = |matrix, numbers: &[f32]| match numbers.len() {
        16 if numbers.iter().all(|number| number.is_finite()) => Ok(Mat4::from_cols_slice(numbers)),
        16 => Err(ViewProblem::NotFinite { matrix }),
        count => Err(ViewProblem::Length { matrix, count }),
    };
    let (world_to_camera, projection) =
        (matrix("world_to_camera", &entry.world_to_camera)?, matrix("projection", &entry.projection)?);
    let axes = Mat3::from_mat4(world_to_camera);
    let square = axes.transpose() * axes / axes.x_axis.length_squared();
    if !world_to_camera.row(3).abs_diff_eq(Vec4::W, 1e-4)
        || !square.abs_diff_eq(Mat3::IDENTITY, 1e-2)
        || axes.determinant() <= 0.0
    {
        return Err(ViewProblem::NotRigid);
    }
    let last = projection.row(3);
    let is_projection =
        last.x == 0.0 && last.y == 0.0 && ((last.z < 0.0 && last.w == 0.0) || (last.z == 0.0 && last.w > 0.0));
    let is_upright = projection.x_axis.x > 0.0 && projection.y_axis.y > 0.0;
    let camera = Camera { world_to_camera, projection };
    // A transposed perspective matrix passes for one, but its -1 is in the wrong place.
    let is_transposed = projection.w_axis.z == -1.0 && last.z != -1.0 && last.w == 0.0;
    if !is_projection || !is_upright || is_transposed || !Lens::new(&camera, Vec2::ONE, 1.0).is_valid() {
        return Err(ViewProblem::NotAProjection);
    }
    Ok(camera)
}

pub(super) fn to_json(
    [width, height]: [u32; 2],
    views: &[View],
    stamp: Option<String>,
) -> Result<Vec<u8>, FileProblem> {
    let entry = |view: &View| Entry {
        name: view.name.clone(),
        world_to_camera: view.camera.world_to_camera.to_cols_array().into(),
        projection: view.camera.projection.to_cols_array().into(),
    };
    let file = File {
        version: VERSION,
        tick_ms: TICK_MS,
        width,
        height,
        views: views.iter().map(entry).collect(),
        understudy_stamp: stamp,
    };
    check(&file)?;
    serde_json::to_vec_pretty(&file).map_err(|error| FileProblem::Unwritable(error.into()))
}
