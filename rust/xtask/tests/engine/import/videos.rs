//! Videos, and takes that are cut into several clips.

use std::fs;

use anyhow::Result;
use xtask::{Project, provision};

use super::{CLAP, assert_outcomes, choose_importer};

#[test]
fn a_video_in_a_clip_folder_gives_a_clip_that_a_teammate_gets_without_models() -> Result<()> {
    let Some(shared) = xtask::shared() else { return Ok(()) };
    provision::program("ffmpeg", "ffmpeg")?;
    let mut project = Project::new()?;
    for copy in ["animations/filmed/Leap.mp4", "cutscenes/Leap.mp4"] {
        project.copy(shared.join("corpus/video/leap.mp4"), copy)?;
    }
    project.expect_warning("Leap.mp4: it gives no clip, because finding a person needs MediaPipe's models").import()?;

    let clip = [("animations/filmed/Leap.landmarks.json", "Leap on Armature/Skeleton3D")];
    project.models = Some(provision::mediapipe()?);
    project.import()?;
    assert_outcomes(&mut project, &clip)?;
    assert_eq!(fs::read_dir(project.path("cutscenes"))?.count(), 1);

    project.models = None;
    project.fresh_clone()?;
    project.import()?;
    assert_outcomes(&mut project, &clip)
}

#[test]
fn segments_are_clips_and_the_catalog_keeps_to_their_loop_modes() -> Result<()> {
    let mut project = Project::new()?;
    project.copy(CLAP, "animations/cut/Take.fbx")?;
    let segments =
        r#"[{"name": "Once", "start": 0, "end": 1, "loop_mode": "none"}, {"name": "Rest", "start": 1, "end": 2}]"#;
    choose_importer(&project, "animations/cut/Take.fbx", &format!("segments={segments}"))?;
    project.import()?;
    project.run_tests("tests/runtime/segments_test.gd").map(drop)
}
