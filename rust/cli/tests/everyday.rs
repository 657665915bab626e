//! The command in the hands of people who download files twice, pipe its output and keep their character as FBX.

use std::fs;
use std::path::Path;
use std::process::Command;

use understudy_fixtures::repository_root;

fn understudy(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_understudy"));
    let argument = |word: &str| if word.starts_with("fixtures/") { repository_root().join(word) } else { word.into() };
    command.args(line.split(' ').map(argument)).current_dir(folder);
    command
}

fn pack(folder: &Path) -> understudy_motion::Source {
    understudy_formats::read(&folder.join("pack.glb")).unwrap().source
}

#[test]
fn an_emote_is_told_by_its_content_and_named_without_its_ending() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["wave.emote (1).json", "wave.EMOTE - Copy.json", "wave.emotes.json", "wave (2).json"] {
        fs::copy(repository_root().join("fixtures/emotes/march.emote.json"), folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join("notes.json"), "{}").unwrap();
    assert!(understudy(folder.path(), "retarget . --out pack.glb").output().unwrap().status.success());
    let names: Vec<String> = pack(folder.path()).takes.into_iter().map(|take| take.name).collect();
    assert_eq!(names, ["wave_2", "wave_Copy", "wave_1", "wave_emotes"]);
}

#[test]
fn a_reader_that_has_gone_away_does_not_stop_the_work() {
    let folder = tempfile::tempdir().unwrap();
    for line in ["inspect fixtures/clips/cc/Wave.fbx", "retarget fixtures/clips/cc/Wave.fbx --out pack.glb"] {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        let status = understudy(folder.path(), line).stdout(closed.try_clone().unwrap()).stderr(closed).status();
        assert!(status.unwrap().success(), "{line}");
    }
    assert_eq!(pack(folder.path()).takes.len(), 1);
}

#[test]
fn the_target_may_be_an_fbx_character_but_not_a_prop() {
    let folder = tempfile::tempdir().unwrap();
    let onto = |target: &str| {
        let line = format!("retarget fixtures/clips/cc/Wave.fbx --target fixtures/odd/{target} --out pack.glb");
        understudy(folder.path(), &line).output().unwrap()
    };
    assert!(onto("Character.fbx").status.success());
    assert!(pack(folder.path()).skeleton.find("mixamorig:LeftArm").is_some());
    assert!(String::from_utf8(onto("Crate.fbx").stderr).unwrap().contains("Crate.fbx: it has no skeleton"));
}
