//! Blend shapes, from a file to a playing character.

use std::process::Command;

use anyhow::{Result, ensure};
use understudy_fixtures::{Motion, mannequin_glb_in_motion, with_face};
use xtask::{Project, paths};

#[test]
fn a_blink_plays_on_any_character_that_can_blink() -> Result<()> {
    let mut project = Project::new()?;
    let mannequin = std::fs::read(project.path("addons/understudy/mannequin.glb"))?;
    project.write("Arkit.glb", with_face(&mannequin, &[("eyeBlinkRight", 0.0), ("eyeBlinkLeft", 0.0)]))?;
    project.write("Vroid.glb", with_face(&mannequin, &[("Fcl_EYE_Close_L", 0.0)]))?;
    let blink = with_face(&mannequin_glb_in_motion(Motion::Wave, 30), &[("Eye_Blink_L", 1.0)]);
    project.write("animations/talk/Blink.glb", blink)?;
    super::choose_importer(&project, "animations/talk/Blink.glb", "")?;
    project.set_setting("understudy/clips/target_rig", "res://Arkit.glb")?;
    let mut pack = Command::new(paths::cli());
    pack.args("retarget animations/talk/Blink.glb --target Arkit.glb --out animations/packed.glb".split(' '));
    ensure!(pack.current_dir(project.path("")).status()?.success());
    project.import()?;
    project.run_tests("tests/runtime/faces_test.gd").map(drop)
}
