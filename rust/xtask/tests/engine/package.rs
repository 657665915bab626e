//! The zip, as a user gets it.

use std::fs::File;

use anyhow::Result;
use xtask::{Project, csharp, paths, tasks};

const SUITE: &str = "tests/runtime/package_test.gd";

#[test]
fn it_installs_in_an_empty_project_that_imports_plays_and_exports() -> Result<()> {
    let mut project = Project::outside_the_checkout()?;
    let zip = project.path(".downloads/understudy.zip");
    tasks::write_package(&zip)?;
    zip::ZipArchive::new(File::open(zip)?)?.extract(project.path(""))?;
    let notices = project.read(format!("{}/THIRD-PARTY.txt", paths::ADDON))?;
    assert!(notices.contains("\ngodot-core 0.") && notices.contains("\nufbx 0.") && !notices.contains("chrome"));
    assert!(project.read(format!("{}/LICENSE", paths::ADDON))?.starts_with("MIT"));

    let real = xtask::shared().map(|shared| shared.join("corpus/mixamo/gameprog/Ch36_nonPBR@Walking.fbx"));
    project.copy(real.unwrap_or("fixtures/clips/mixamo/Walk.fbx".into()), "animations/mixamo/Walk.fbx")?;
    project.copy(SUITE, SUITE)?;
    // In a window, as a user meets it: no list of extensions has been prepared.
    project.write("open.gd", "@tool\nextends 'res://tests/harness/suite.gd'\nfunc test_open():\n\tcheck(ClassDB.class_exists('ClipCatalog'))\n")?;
    project.run_windowed_editor_tests("open.gd")?;
    assert!(project.run_tests(SUITE)?.contains("through the catalog"));
    assert!(project.export()?.run_tests(SUITE)?.contains("through the catalog"));

    // As for a platform that has no library.
    let mut game = project.export_without(&["addons/understudy/*.gdextension"])?;
    assert!(game.run_tests(SUITE)?.contains("without the extension"));
    Ok(())
}

#[test]
fn every_class_has_an_icon_and_help_for_each_member_and_setting() -> Result<()> {
    let manifest = std::fs::read_to_string(paths::repo().join(paths::ADDON).join("understudy.gdextension"))?;
    let help = csharp::editor_help()?;
    assert!(help.contains_key("RetargetImporter") && help.contains_key("EmoteFitter"));
    for class in help.keys() {
        assert!(manifest.contains(&format!("{class} = \"icons/{class}.svg\"")), "{class} has no icon");
        assert!(paths::repo().join(paths::ADDON).join(format!("icons/{class}.svg")).exists());
    }

    let mut project = Project::new()?;
    let listing = "@tool\nextends 'res://tests/harness/suite.gd'\nfunc test_list():\n\t\
        for setting in ProjectSettings.get_property_list():\n\t\tprint(setting.name)\n\tcheck(ProjectSettings.has_setting('understudy/clips/packs'))\n";
    project.write("list.gd", listing)?;
    for setting in project.run_editor_tests("list.gd")?.lines().filter(|line| line.starts_with("understudy/")) {
        assert!(help["RetargetImporter"].contains(&format!("`{setting}`: ")), "{setting} has no help");
    }
    Ok(())
}

#[test]
fn every_import_option_has_help() -> Result<()> {
    let mut project = Project::new()?;
    // Godot has no help for extensions during the launch in which it first caches its own.
    project.write("first.gd", "@tool\nextends 'res://tests/harness/suite.gd'\nfunc test_open():\n\tEditorInterface.get_script_editor().goto_help('class_name:Node')\n\tcheck(ClassDB.class_exists('RetargetImporter'))\n")?;
    project.run_windowed_editor_tests("first.gd")?;
    project.run_windowed_editor_tests("tests/editor/option_help_test.gd").map(drop)
}
