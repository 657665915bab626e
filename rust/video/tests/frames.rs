//! Videos as phones store them, made and read by a real ffmpeg.

use std::path::{Path, PathBuf};
use std::process::Command;

use understudy_formats::{Filming, LandmarksFile};
use understudy_video::{Frames, Kept, Picture, videos_in};

/// A second of grey, with its left half red.
const SCENE: &str = "-f lavfi -i color=gray:64x32:r=60:d=1,drawbox=w=32:h=32:c=red:t=fill";

/// The last word of `line` is the file that it makes.
fn ffmpeg(folder: &Path, line: &str) -> PathBuf {
    let mut ffmpeg = Command::new(xtask::provision::program("ffmpeg", "ffmpeg").unwrap());
    assert!(ffmpeg.args(["-v", "error"]).args(line.split(' ')).current_dir(folder).status().unwrap().success());
    folder.join(line.rsplit(' ').next().unwrap())
}

fn pictures(video: &Path) -> Vec<Picture> {
    Frames::open(video, 1280).unwrap().collect::<Result<_, _>>().unwrap()
}

fn is_red(picture: &Picture, x: usize, y: usize) -> bool {
    let pixel = &picture.pixels[3 * (y * picture.width + x)..];
    pixel[0] > 180 && pixel[1] < 60
}

#[test]
fn a_video_that_is_stored_on_its_side_comes_upright() {
    let folder = tempfile::tempdir().unwrap();
    let stored = ffmpeg(folder.path(), &format!("{SCENE} -pix_fmt yuv420p stored.mov"));
    // A quarter turn in the track's matrix. Each version of ffmpeg has another option for it.
    let mut bytes = std::fs::read(&stored).unwrap();
    let matrix = bytes.windows(4).rposition(|it| it == b"tkhd").unwrap() + 44;
    bytes.splice(matrix..matrix + 20, [0, 1 << 16, 0, -1 << 16, 0].into_iter().flat_map(i32::to_be_bytes));
    std::fs::write(&stored, bytes).unwrap();
    let first = &pictures(&stored)[0];
    assert_eq!([first.width, first.height], [32, 64]);
    assert!(is_red(first, 16, 8) && !is_red(first, 16, 56));
}

#[test]
fn a_variable_rate_is_evened_out() {
    let folder = tempfile::tempdir().unwrap();
    let uneven = "select=lt(t\\,0.4)+not(mod(n\\,6)),drawbox=c=red:t=fill:enable=gte(t\\,0.5)";
    let video = ffmpeg(folder.path(), &format!("{SCENE} -vf {uneven} -vsync vfr uneven.mp4"));
    let turns_red = pictures(&video).iter().position(|picture| is_red(picture, 56, 16)).unwrap();
    let seconds = turns_red as f64 / Frames::open(&video, 64).unwrap().rate;
    assert!((seconds - 0.5).abs() < 0.05, "{seconds}");
}

#[test]
fn hdr_has_the_colours_that_it_was_made_from() {
    let folder = tempfile::tempdir().unwrap();
    for transfer in ["smpte2084", "arib-std-b67"] {
        let to_hdr =
            format!("zscale=tin=bt709:pin=bt709:min=bt709:t={transfer}:p=bt2020:m=bt2020nc,format=yuv420p10le");
        let tags = format!("-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc");
        let first = &pictures(&ffmpeg(folder.path(), &format!("{SCENE} -vf {to_hdr} {tags} {transfer}.mp4")))[0];
        assert!(is_red(first, 8, 16), "{transfer}: {:?}", &first.pixels[..3]);
    }
}

#[test]
fn what_only_has_a_videos_name_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    ffmpeg(folder.path(), &format!("{SCENE} other.mp4"));
    for text in ["", "ffconcat version 1.0\nfile other.mp4\n"] {
        std::fs::write(folder.path().join("list.mp4"), text).unwrap();
        assert!(
            matches!(Frames::open(&folder.path().join("list.mp4"), 64), Err(understudy_ffmpeg::Error::Unreadable(_))),
            "{text}"
        );
    }
}

#[test]
fn landmarks_are_current_until_the_video_changes_and_replace_nobody_elses() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let landmarks = LandmarksFile { fps: 30.0, frames: Vec::new(), video: Filming::default() };
    for name in ["a.mp4", "a.MOV", "b.webm", "b.landmarks.json"] {
        std::fs::write(at(name), name).unwrap();
    }
    for video in videos_in(folder.path()) {
        Kept::beside(&video).unwrap().save(landmarks.clone()).unwrap();
    }
    let kept = |name: &str| Kept::beside(&at(name)).map(|it| (it.path, it.is_current)).unwrap();
    assert_eq!(kept("a.MOV"), (at("a.landmarks.json"), true));
    assert_eq!(kept("a.mp4"), (at("a.mp4.landmarks.json"), true));
    assert_eq!(kept("b.webm"), (at("b.webm.landmarks.json"), true));
    assert_eq!(std::fs::read_to_string(at("b.landmarks.json")).unwrap(), "b.landmarks.json");
    std::fs::write(at("a.MOV"), "filmed again").unwrap();
    assert_eq!(kept("a.MOV"), (at("a.landmarks.json"), false));
}
