//! What only Windows has: drive letters, backslashes, names that ignore case, and files that cannot be replaced.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use super::ReleasedCommand;
use crate::{files, paths};

pub(super) fn check(released: &ReleasedCommand) -> Result<()> {
    files::copy(&paths::repo().join("fixtures/clips/mixamo"), &released.path("Zoë's clips"))?;
    files::copy(&paths::repo().join(paths::ADDON).join("mannequin.glb"), &released.path("Hero.glb"))?;
    let here = released.folder_on_windows();
    let retarget =
        |arguments: &[&str], code, says| expect(released.command()?.arg("retarget").args(arguments), code, says);
    let pack = || fs::read(released.path("Packs/Moves.glb"));

    retarget(&[&format!(r"{here}\Zoë's clips\"), "--out", &format!(r"{here}\Packs\Moves.glb")], 0, "Wrote 2 clips")?;
    let first = pack()?;
    for folder in [r".\Zoë's clips", "Zoë's clips/", &format!(r"\\?\{here}\Zoë's clips")] {
        retarget(&[folder, "--out", r"Packs\Moves.glb"], 0, "Wrote 2 clips")?;
        ensure!(pack()? == first, "{folder} gave another pack");
    }
    retarget(&["Zoë's clips", "--out", &(r"a long folder\".repeat(20) + "Moves.glb")], 0, "Wrote 2 clips")?;
    eprintln!("Drive letters, backslashes and a path of over 260 characters: passed");

    retarget(&["Zoë's clips", r"ZOË'S CLIPS\WALK.FBX", "--out", "twice.glb"], 0, "Wrote 2 clips")?;
    retarget(&["Zoë's clips", "--target", "Hero.glb", "--out", "HERO.GLB", "--force"], 1, "one of the inputs")?;
    retarget(&[r"Zoë's clips\Walk.fbx", "--out", r"PACKS\moves.GLB"], 1, "would lose Clap")?;
    eprintln!("Names that ignore case: passed");

    // The shell keeps the pack open as the command's input, as an editor or a virus scanner might.
    let script = r"understudy.exe retarget Walk.fbx --force --out Packs\Moves.glb < Packs\Moves.glb";
    fs::copy(released.path("Zoë's clips/Walk.fbx"), released.path("Walk.fbx"))?;
    expect(released.beside("cmd").args(["/c", script]), 1, "another program has it open")?;
    ensure!(pack()? == first, "the locked pack has changed");
    ensure!(fs::read_dir(released.path("Packs"))?.count() == 1, "a draft was left beside the locked pack");
    eprintln!("A locked output file: passed");
    Ok(())
}

fn expect(command: &mut Command, code: i32, says: &str) -> Result<()> {
    let output = command.output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let (arguments, status): (Vec<_>, _) = (command.get_args().collect(), output.status);
    ensure!(
        status.code() == Some(code) && said.contains(says),
        "{arguments:?} should end with {code} and say \"{says}\". It ended with {status} and said:\n{said}"
    );
    Ok(())
}
