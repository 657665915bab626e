//! Retargeting with body contacts and without. The timing is done by an optimised program of its own.

use std::fs;

use anyhow::Result;
use understudy_fixtures::{Motion, mannequin_glb_in_motion, stout_mannequin_glb};

use super::{print_heading, real};
use crate::process;

const CHARACTERS: [&str; 3] =
    ["target/Superhero_Male_FullBody.gltf", "targets-other/take1-male.glb", "targets-other/Mage.glb"];

pub(super) fn run(runs: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (stout, walk) = (scratch.path().join("stout mannequin.glb"), scratch.path().join("walk.glb"));
    fs::write(&stout, stout_mannequin_glb())?;
    fs::write(&walk, mannequin_glb_in_motion(Motion::LongWalk { seconds: 60.0 }, 30))?;
    let pack = real("corpus/target/UAL1_Standard.glb").unwrap_or(walk);
    let characters = CHARACTERS.iter().filter_map(|file| real(&format!("corpus/{file}"))).chain([stout]);

    let mut command = process::cargo("bench --quiet --package understudy-formats --bench body_contacts --");
    let rows = process::read(command.arg(runs.to_string()).arg(&pack).args(characters))?;
    let title = format!("`{}` without body contacts, and with them", pack.file_name().unwrap_or_default().display());
    let columns = ["Character", "Measuring", "Retargeting", "With", "Ratio", "Its solve stage", "With", "Ratio"];
    print_heading(&title, &columns);
    println!("{}", rows.trim_end());
    Ok(())
}
