//! Our fixtures, saved again by other people's programs, give the original's pose as a source and as a target.
//!
//! The ignored tests are the full sweep, which `cargo xtask sweep` runs. It leaves its files in `target/sweep`.

mod characters;
#[path = "../files/document.rs"]
mod document;
mod engine;
mod measure;
mod settings;

use std::path::{Path, PathBuf};

use anyhow::Result;
use understudy_fixtures::{Motion, Rig, Take, mannequin_glb_in_motion, repository_root};
use understudy_formats::write_whole;
use xtask::exporters;

use self::measure::{Export, check};

/// The walk of the committed exports.
const WALK: &str = "fixtures/odd/SkinnedWalk.fbx";

fn folder(name: &str) -> Result<PathBuf> {
    let folder = xtask::paths::target_dir().join("sweep").join(name);
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// One with Y up and a T-pose, one with Z up and an A-pose, and one that is a GLB.
fn originals(folder: &Path) -> Result<[PathBuf; 3]> {
    let files = [
        ("Mixamo.fbx", std::fs::read(repository_root().join(WALK))?),
        ("Reallusion.fbx", Rig::cc().skinned().fbx(&[Take::Motion("Motion", Motion::CurvedWalk)], 30)),
        ("Mannequin.glb", mannequin_glb_in_motion(Motion::Jump, 30)),
    ];
    files.iter().try_for_each(|(name, bytes)| write_whole(&folder.join(name), bytes))?;
    Ok(files.map(|(name, _)| folder.join(name)))
}

#[test]
fn the_committed_exports_from_blender() -> Result<()> {
    let export = |name: &str| Export {
        original: repository_root().join(WALK),
        file: repository_root().join("fixtures/exported").join(name),
    };
    check(&["Blender.fbx", "Blender.glb", "Blender.bvh"].map(export))
}

#[test]
fn gltfpack() -> Result<()> {
    let [.., mannequin] = originals(&folder("gltfpack")?)?;
    let mut exports = Vec::new();
    for flags in ["-vpi", "-noq", "-c -vpn", "-cc -kn", "-cz -vpf"] {
        let export = Export::of(&mannequin, flags, "glb");
        exporters::gltfpack(&mannequin, &export.file, &Vec::from_iter(flags.split(' ')))?;
        exports.push(export);
    }
    check(&exports)
}

#[test]
fn godot() -> Result<()> {
    let exports = originals(&folder("godot")?)?.map(|original| Export::of(&original, "godot", "glb"));
    engine::export(&exports)?;
    check(&exports)
}

#[test]
#[ignore = "part of the full sweep"]
fn assimp() -> Result<()> {
    let mut exports = Vec::new();
    for original in originals(&folder("assimp")?)? {
        for (format, ending) in [("glb2", "glb"), ("gltf2", "gltf"), ("fbx", "fbx"), ("fbxa", "fbx")] {
            // From FBX to FBX, assimp loses which curve belongs to which node.
            if ending == "fbx" && original.extension().is_some_and(|own| own == ending) {
                continue;
            }
            let export = Export::of(&original, format, ending);
            exporters::assimp(&original, &export.file, format)?;
            exports.push(export);
        }
    }
    check(&exports)
}

#[test]
#[ignore = "part of the full sweep"]
fn blender() -> Result<()> {
    let (mut exports, mut jobs) = (Vec::new(), Vec::new());
    for original in originals(&folder("blender")?)? {
        for (ending, apply_transforms, settings) in settings::of_blender() {
            let export = Export::of(&original, &settings::label(apply_transforms, &settings), ending);
            let (input, output) = (original.clone(), export.file.clone());
            jobs.push(exporters::BlenderJob { input, output, apply_transforms, settings });
            exports.push(export);
        }
    }
    exporters::blender(&jobs)?;
    check(&exports)
}
