//! `understudy emote`, run as a user runs it.

use std::path::Path;
use std::process::Command;

use understudy_emote::Emote;
use understudy_fixtures::repository_root;

/// Asserts the exit code, and gives all that was printed.
fn emote(folder: &Path, line: &str, code: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_understudy"));
    let output = command.arg("emote").args(line.split(' ')).current_dir(folder).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}\n{printed}");
    printed
}

#[test]
fn a_synthetic_capture_is_fitted_once_and_checked_in_every_way() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    std::fs::copy(repository_root().join("fixtures/emotes/march.emote.json"), folder.join("march.json")).unwrap();
    assert!(emote(folder, "synth march.json frames --size 160", 0).contains("12 ticks from 10 views"));

    assert!(emote(folder, "fit frames --out fitted.json", 0).contains("Measured a loop of 8 ticks"));
    assert!(
        emote(folder, "fit frames --out fitted.json --title Hup --author Me --symmetric", 0).contains("Using frames")
    );
    let fitted = Emote::read(&folder.join("fitted.json")).unwrap();
    assert_eq!((&*fitted.title, &*fitted.author, fitted.period()), ("Hup", "Me", Some(8)));

    assert!(emote(folder, "symmetry frames", 0).contains("No channel differs"));
    for picture in ["compare", "overlay", "sheet"] {
        emote(folder, &format!("{picture} frames"), 0);
        assert!(std::fs::read(folder.join(format!("{picture}.png"))).unwrap().starts_with(b"\x89PNG"));
    }
    assert!(emote(folder, "sheet frames --out frames/v0/0.png", 1).contains("part of the capture"));
    assert!(emote(folder, "fit frames --out frames/views.json", 1).contains("is not an emote"));

    assert!(emote(folder, "measure frames --ticks 2:5 --rig part.json", 0).contains("a one-shot of 3 ticks"));
    assert!(emote(folder, "measure frames --ticks 0:13", 1).contains("it has the ticks 0:12"));
}

#[test]
fn a_clip_becomes_an_emote() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    std::fs::copy(repository_root().join("fixtures/clips/mixamo/Walk.fbx"), folder.join("Walk.fbx")).unwrap();
    emote(folder, "convert Walk.fbx --out stroll.emote.json", 0);
    let walk = Emote::read(&folder.join("stroll.emote.json")).unwrap();
    assert_eq!(walk.title, "stroll");
    assert!(walk.period().is_some());
    assert!(emote(folder, "convert Walk.fbx --take Run --out x.json", 1).contains("Walk.fbx: it has no such take"));
}
