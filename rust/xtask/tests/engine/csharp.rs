//! The C# classes. Every other test shows that they do not disturb a project without .NET, since each has them.

use std::fs;

use anyhow::{Context, Result};
use xtask::engine::dotnet;
use xtask::{Project, csharp, paths};

use crate::manual::examples;

#[test]
fn the_classes_match_what_the_extension_registers() -> Result<()> {
    assert!(csharp::generated()? == csharp::generate()?, "the C# classes are behind: run `cargo xtask csharp`");
    Ok(())
}

#[test]
fn the_game_uses_every_generated_member() -> Result<()> {
    let game = fs::read_to_string(paths::repo().join("tests/csharp/Game.cs"))?;
    let generated = csharp::generated()?;
    let lines = generated.values().flat_map(|text| text.lines());
    let members: Vec<&str> =
        lines.filter_map(|line| line.split_once("static readonly StringName ")?.1.split(' ').next()).collect();
    assert!(members.len() > 40);
    for member in members {
        let is_whole = |after: &str| !after.starts_with(char::is_alphanumeric);
        assert!(game.split(&format!(".{member}")).skip(1).any(is_whole), "Game.cs does not use {member}");
    }
    Ok(())
}

#[test]
fn a_game_and_the_manuals_examples_run_in_the_dotnet_engine() -> Result<()> {
    if !dotnet::is_built() {
        return Ok(());
    }
    let mut project = Project::new()?;
    project.copy("fixtures/clips", "animations")?;
    project.copy("fixtures/emotes/handstand.emote.json", "elsewhere/handstand.emote.json")?;
    project.copy("fixtures/clips/mixamo/Walk.fbx", "elsewhere/Travel.fbx")?;
    let sidecar = "[remap]\nimporter=\"understudy.retarget\"\n[params]\nroot_motion=\"root_bone\"\n";
    project.write("elsewhere/Travel.fbx.import", sidecar)?;
    project.import()?;
    project.run_tests_in_dotnet("tests/csharp/without_csharp_test.gd")?;

    for (_, example) in examples(&fs::read_to_string(paths::repo().join("docs/csharp.md"))?, "csharp") {
        let class = example.split("partial class ").nth(1).and_then(|rest| rest.split(' ').next());
        project.write(format!("examples/{}.cs", class.context("an example is a whole script")?), &example)?;
    }
    project.run_csharp_tests("tests/csharp/csharp_test.gd").map(drop)
}

#[test]
fn only_the_export_of_a_csharp_game_has_the_scripts() -> Result<()> {
    let mut project = Project::new()?;
    // The .NET editor gives that feature to a project that has a solution.
    for (features, has_scripts) in [("", false), ("dotnet", true)] {
        let selection = format!("export_filter=\"all_resources\"\ncustom_features=\"{features}\"");
        let folder = project.export_with(&selection, &[])?.folder();
        let files = walkdir::WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
        let pack =
            fs::read(files.into_iter().find(|file| file.extension() == Some("pck".as_ref())).context("no pack")?)?;
        assert_eq!(String::from_utf8_lossy(&pack).contains("csharp/ClipCatalog.cs"), has_scripts);
    }
    Ok(())
}
