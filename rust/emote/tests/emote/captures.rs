//! What is wrong with a capture is said, with the file.

use std::path::Path;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use understudy_emote::{Capture, MeasureOptions, Output, SynthOptions, measure, synth};
use understudy_figure::Skin;

use crate::{capture_of, fixture};

fn error_after(damage: impl FnOnce(&Path)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let capture = capture_of(&fixture("handstand"), folder.path(), 0);
    damage(capture.folder());
    let outcome = Capture::open(capture.folder())
        .and_then(|capture| measure(&capture, Some(&capture.skin()?), &MeasureOptions::default(), &|_| true));
    outcome.unwrap_err().to_string().replace('\\', "/")
}

fn error_with_views(edit: impl FnOnce(&mut Value)) -> String {
    error_after(|folder| {
        let mut views = serde_json::from_slice(&std::fs::read(folder.join("views.json")).unwrap()).unwrap();
        edit(&mut views);
        std::fs::write(folder.join("views.json"), views.to_string()).unwrap();
    })
}

#[test]
fn a_bad_frame_is_named() {
    let replaced = |image: RgbaImage| error_after(|folder| image.save(folder.join("v3/2.png")).unwrap());
    for (error, cause) in [
        (error_after(|folder| std::fs::remove_file(folder.join("v3/2.png")).unwrap()), "this frame is missing"),
        (
            error_after(|folder| std::fs::write(folder.join("v3/2.png"), b"\x89PNG").unwrap()),
            "it is not a whole picture",
        ),
        (replaced(RgbaImage::new(100, 160)), "it is 100×160"),
        (replaced(RgbaImage::new(5000, 1)), "it is more than 4096 pixels"),
        (replaced(RgbaImage::from_pixel(160, 160, Rgba([9, 9, 9, 255]))), "its background is opaque"),
    ] {
        assert!(error.contains(&format!("v3/2.png: {cause}")), "{error}");
    }
}

#[test]
fn a_bad_view_is_named() {
    for (error, cause) in [
        (
            error_with_views(|file| file["views"][2]["projection"] = json!([1, 2, 3])),
            "\"v2\", projection has 3 numbers",
        ),
        (error_with_views(|file| file["views"][2]["projection"] = json!(vec![0; 16])), "\"v2\", projection is neither"),
        (error_with_views(|file| file["views"][1]["world_to_camera"][3] = json!(4)), "\"v1\", world_to_camera is not"),
        (error_with_views(|file| file["views"][1]["name"] = json!("../v0")), "cannot name a view"),
        (error_with_views(|file| file["version"] = json!(2)), "version 2"),
        (error_with_views(|file| file["views"] = json!(vec![&file["views"][0]; 65])), "it has 65 views"),
    ] {
        assert!(error.contains("views.json: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_capture_appears_whole_or_not_at_all_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (emote, out) = (fixture("handstand"), Output::new(folder.path().join("out")));
    let record =
        |progress: &dyn Fn(f32) -> bool| synth(&emote, &Skin::builtin(), &out, &SynthOptions::default(), progress);
    assert!(record(&|done| done < 0.5).is_err());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert_eq!(record(&|_| true).unwrap().tick_count(), 5);
    assert!(record(&|_| true).unwrap_err().to_string().contains("not an empty folder"));
}
