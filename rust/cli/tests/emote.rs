//! `understudy emote`, run as a user runs it.

use std::fs;
use std::path::Path;
use std::process::Command;

use understudy_emote::{Capture, read_emote};
use understudy_fixtures::repository_root;

/// Asserts the exit code, and gives all that was printed.
fn emote(folder: &Path, line: &str, code: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_understudy"));
    let output = command.arg("emote").args(line.split(' ')).current_dir(folder).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}\n{printed}");
    printed
}

/// A scratch folder with two clips and two emotes.
fn folder_of_fixtures() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (fixture, name) in [
        ("clips/mixamo/Walk.fbx", "Walk.fbx"),
        ("clips/mixamo/Clap.fbx", "Clap.fbx"),
        ("emotes/march.emote.json", "march.emote.json"),
        ("emotes/handstand.emote.json", "handstand.json"),
    ] {
        fs::copy(repository_root().join("fixtures").join(fixture), folder.path().join(name)).unwrap();
    }
    folder
}

/// The command fails for `cause`, and leaves `file` as it was.
#[track_caller]
fn assert_refused(folder: &Path, line: &str, file: &str, cause: &str) {
    let before = fs::read(folder.join(file)).unwrap();
    let said = emote(folder, line, 1);
    assert!(said.contains(cause), "{line}\n{said}");
    assert!(before == fs::read(folder.join(file)).unwrap(), "{line} changed {file}");
}

#[test]
fn a_synthetic_capture_is_fitted_once_and_checked_in_every_way() {
    let scratch = folder_of_fixtures();
    let folder = scratch.path();
    assert!(emote(folder, "synth march.emote.json frames --size 160", 0).contains("12 ticks from 10 views"));

    assert!(emote(folder, "fit frames --out fitted.json", 0).contains("Measured a loop of 8 ticks"));
    assert!(
        emote(folder, "fit frames --out fitted.json --title Hup --author Me --symmetric", 0).contains("Using frames")
    );
    let fitted = read_emote(&folder.join("fitted.json")).unwrap();
    assert_eq!((&*fitted.title, &*fitted.author, fitted.period()), ("Hup", "Me", Some(8)));

    assert!(emote(folder, "symmetry frames", 0).contains("No channel differs"));
    fs::copy(folder.join("frames/skin.png"), folder.join("mine.png")).unwrap();
    for picture in ["compare", "overlay", "sheet"] {
        emote(folder, &format!("{picture} frames"), 0);
        assert!(fs::read(folder.join(format!("{picture}.png"))).unwrap().starts_with(b"\x89PNG"));
        assert_refused(folder, &format!("{picture} frames --out mine.png"), "mine.png", "--force");
        assert_refused(folder, &format!("{picture} frames -o frames/v0/0.png --force"), "frames/v0/0.png", "inputs");
    }
    for tick in 0..2 {
        emote(folder, &format!("compare frames --tick {tick}"), 0);
    }
    assert_refused(folder, "compare frames --skin mine.png --out mine.png --force", "mine.png", "inputs");
    emote(folder, "sheet frames --out mine.png --force", 0);
    assert_refused(folder, "fit frames --out handstand.json", "handstand.json", "--force");
    for input in ["frames/views.json", "frames/rig.json"] {
        assert_refused(folder, &format!("fit frames --out {input} --force"), input, "inputs");
    }

    assert!(emote(folder, "measure frames --ticks 2:5 --rig part.json", 0).contains("a one-shot of 3 ticks"));
    assert!(emote(folder, "measure frames --ticks 0:13", 1).contains("it has the ticks 0:12"));
}

#[test]
fn a_clip_becomes_an_emote() {
    let scratch = folder_of_fixtures();
    let folder = scratch.path();
    emote(folder, "convert Walk.fbx --out stroll.emote.json", 0);
    let walk = read_emote(&folder.join("stroll.emote.json")).unwrap();
    assert_eq!(walk.title, "stroll");
    assert!(walk.period().is_some());
    assert!(emote(folder, "convert Walk.fbx --take Run --out x.json", 1).contains("Walk.fbx: it has no such take"));
}

#[test]
fn convert_replaces_only_its_own_unedited_emote() {
    let scratch = folder_of_fixtures();
    let folder = scratch.path();
    assert_refused(folder, "convert march.emote.json --out ./march.emote.json --force", "march.emote.json", "inputs");
    assert_refused(folder, "convert Walk.fbx --out handstand.json", "handstand.json", "--force");

    emote(folder, "convert Walk.fbx --out out.json", 0);
    assert_refused(folder, "convert Clap.fbx --out out.json", "out.json", "--force");
    fs::copy(folder.join("Clap.fbx"), folder.join("Walk.fbx")).unwrap();
    emote(folder, "convert Walk.fbx --out out.json --title Second", 0);

    let edited = fs::read_to_string(folder.join("out.json")).unwrap().replace("Second", "Edited");
    fs::write(folder.join("out.json"), edited).unwrap();
    assert_refused(folder, "convert Walk.fbx --out out.json", "out.json", "--force");
    emote(folder, "convert Walk.fbx --out out.json --title Third --force", 0);
    assert_eq!(read_emote(&folder.join("out.json")).unwrap().title, "Third");
}

#[test]
fn synth_replaces_only_its_own_frames() {
    let scratch = folder_of_fixtures();
    let folder = scratch.path();
    let tick_count = || Capture::open(&folder.join("frames")).unwrap().tick_count();
    emote(folder, "synth march.emote.json frames --size 32", 0);
    fs::write(folder.join("frames/v0/notes.txt"), "mine").unwrap();
    emote(folder, "synth march.emote.json frames --size 48 --ticks 1:3", 0);
    assert_eq!(tick_count(), 2);

    assert_refused(folder, "synth handstand.json frames --size 32", "frames/v0/0.png", "--force");
    assert_refused(folder, "synth handstand.json frames --skin frames/skin.png --force", "frames/v0/0.png", "inputs");
    fs::copy(folder.join("frames/v0/1.png"), folder.join("frames/v3/0.png")).unwrap();
    assert_refused(folder, "synth march.emote.json frames --size 32", "frames/v3/0.png", "--force");
    emote(folder, "synth handstand.json frames --size 32 --force", 0);
    assert_eq!(tick_count(), 5);
    assert_eq!(fs::read(folder.join("frames/v0/notes.txt")).unwrap(), b"mine");
}

#[test]
fn a_bad_fit_is_written_but_fails_and_progress_shows_without_a_terminal() {
    let scratch = folder_of_fixtures();
    let folder = scratch.path();
    emote(folder, "synth handstand.json frames --size 128 --ticks 1:3", 0);
    fs::copy(folder.join("frames/v0/0.png"), folder.join("frames/v3/0.png")).unwrap();
    fs::copy(folder.join("frames/v0/0.png"), folder.join("frames/v8/0.png")).unwrap();
    let said = emote(folder, "fit frames --out bad.animation.json", 1);
    assert!(said.contains("the fit is bad") && said.contains("Measuring: "), "{said}");
    assert!(fs::read_to_string(folder.join("bad.animation.json")).unwrap().contains("format_version"));
    assert!(folder.join("bad.animation.png").exists());
}
