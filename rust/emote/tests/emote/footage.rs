//! From one unknown camera to an emote.

use std::f32::consts::TAU;
use std::path::Path;

use glam::{Mat4, Vec3};
use image::codecs::gif::GifEncoder;
use image::{Delay, DynamicImage, Frame, Pixel, Rgb, Rgba, RgbaImage, imageops};
use tempfile::tempdir;
use understudy_emote::{Camera, Capture, FitRequest, Lighting, SkinChoice, Warning, render};
use understudy_figure::{Channel, Emote, Figure, Lead, Model, Part, Pose, Skin};

use crate::score::{Score, landmarks};

const SIZE: [u32; 2] = [240, 280];
const PERIOD: usize = 8;

fn stroll() -> Emote {
    let pose = |tick: usize| {
        let (mut pose, swing) = (Pose::default(), 0.6 * (TAU * tick as f32 / PERIOD as f32).sin());
        for (arm, leg, side) in [(Part::RightArm, Part::RightLeg, 1.0), (Part::LeftArm, Part::LeftLeg, -1.0)] {
            (pose[(leg, Channel::Pitch)], pose[(arm, Channel::Pitch)]) = (side * swing, -side * swing);
            pose[(arm, Channel::Roll)] = 0.2 * side;
        }
        pose
    };
    Emote::through(&(0..PERIOD).map(pose).collect::<Vec<_>>(), Some(Lead(0)))
}

/// Two and a half periods, before a `background` that is given each pixel.
fn frames(background: fn(u32, u32) -> [u8; 3]) -> impl Iterator<Item = RgbaImage> {
    frames_of(stroll(), background)
}

fn frames_of(emote: Emote, background: fn(u32, u32) -> [u8; 3]) -> impl Iterator<Item = RgbaImage> {
    frames_in(Skin::builtin(), emote, background)
}

fn frames_in(skin: Skin, emote: Emote, background: fn(u32, u32) -> [u8; 3]) -> impl Iterator<Item = RgbaImage> {
    let camera = Camera {
        world_to_camera: Mat4::look_at_rh(Vec3::new(24.0, 28.0, 63.0), 16.0 * Vec3::Y, Vec3::Y),
        projection: Mat4::perspective_rh_gl(0.65, SIZE[0] as f32 / SIZE[1] as f32, 1.0, 500.0),
    };
    let model = Model::new(skin);
    (1..=20).map(move |tick| {
        let mut frame = RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
            let [red, green, blue] = background(x, y);
            Rgba([red, green, blue, 255])
        });
        let figure = render(&model, &Figure::new(&emote.sample(tick.into())), &camera, SIZE, Lighting::default());
        imageops::overlay(&mut frame, &figure, 0, 0);
        frame
    })
}

fn save_jpegs(folder: &Path, frames: impl Iterator<Item = RgbaImage>) {
    for (number, frame) in (998..).zip(frames) {
        DynamicImage::from(frame).into_rgb8().save(folder.join(format!("shot_{number}.jpg"))).unwrap();
    }
}

#[test]
fn a_gif_in_an_unknown_skin_gives_its_loop_and_its_skin_and_says_what_was_guessed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("stroll.gif");
    let timed = |frame| Frame::from_parts(frame, 0, 0, Delay::from_numer_denom_ms(50, 1));
    let mut encoder = GifEncoder::new_with_speed(std::fs::File::create(&path).unwrap(), 10);
    encoder.encode_frames(frames(|_, _| [235, 235, 240]).map(timed)).unwrap();
    drop(encoder);

    let fit = FitRequest::new(path.clone()).run(&|_| true).unwrap();
    let score = Score::facing_any_way(fit.finished.emote(), &landmarks(&stroll(), 1..9, false), false);
    assert!(score.mean <= 0.75, "{score:?}");
    assert_eq!((fit.measurement.period(), fit.measurement.is_slim), (Some(PERIOD), false));
    assert!(fit.warnings.iter().any(|warning| matches!(warning, Warning::Guessed(_))));
    assert!(fit.measurement.warning().is_none(), "{:?}", fit.warnings);
    assert_ne!(fit.skin.image(), Skin::builtin().image());

    let again = FitRequest::new(path).run(&|_| true).unwrap();
    assert!(again.was_reused && again.measurement == fit.measurement);
}

#[test]
fn a_pose_in_which_no_limb_hangs_is_found_in_an_unknown_skin() {
    let mut pose = Pose::default();
    (pose[(Part::RightArm, Channel::Pitch)], pose[(Part::RightArm, Channel::Roll)]) = (-2.8, -0.4);
    (pose[(Part::LeftArm, Channel::Pitch)], pose[(Part::LeftArm, Channel::Yaw)]) = (-1.5, -0.5);
    (pose[(Part::RightLeg, Channel::Pitch)], pose[(Part::LeftLeg, Channel::Pitch)]) = (-1.2, 0.7);
    let (folder, emote) = (tempdir().unwrap(), || Emote::through(&[pose; 2], Some(Lead(0))));
    save_jpegs(folder.path(), frames_of(emote(), |_, _| [235, 235, 240]).take(2));
    let fit = FitRequest::new(folder.path().into()).run(&|_| true).unwrap();
    let score = Score::facing_any_way(fit.finished.emote(), &landmarks(&emote(), 1..2, false), false);
    assert!(score.mean <= 0.75, "{score:?}");
}

#[test]
fn arms_that_lie_on_the_chest_are_found_and_so_is_hair_on_the_top_half_of_the_head() {
    let mut pose = Pose::default();
    for (arm, side) in [(Part::RightArm, 1.0), (Part::LeftArm, -1.0)] {
        (pose[(arm, Channel::Pitch)], pose[(arm, Channel::Yaw)]) = (-0.9, -0.7 * side);
    }
    let (folder, emote) = (tempdir().unwrap(), || Emote::through(&[pose; 2], Some(Lead(0))));
    let mut image = Skin::builtin().image().clone();
    for (x, y) in (32..64).flat_map(|x| (0..16).map(move |y| (x, y))) {
        let is_hair = if y < 8 { (40..48).contains(&x) } else { y < 12 };
        image[(x, y)] = Rgba([90 + 25 * ((x * 7 + y * 5) % 4) as u8, 50, 30, 255 * u8::from(is_hair)]);
    }
    save_jpegs(folder.path(), frames_in(Skin::from_image(image).unwrap(), emote(), |_, _| [235, 235, 240]).take(2));
    let fit = FitRequest::new(folder.path().into()).run(&|_| true).unwrap();
    let score = Score::facing_any_way(fit.finished.emote(), &landmarks(&emote(), 1..2, false), false);
    assert!(score.mean <= 0.5, "{score:?}");
    let [brow, chin] = [9, 14].map(|y| (40..48).filter(|&x| fit.skin.image()[(x, y)][3] > 0).count());
    assert!(brow > 4 && chin == 0, "{brow} and {chin}");
}

#[test]
fn numbered_jpegs_on_a_graded_background_are_fitted_with_the_skin_that_is_given() {
    let folder = tempdir().unwrap();
    save_jpegs(folder.path(), frames(|x, y| [250 - (y / 4) as u8, 240 - (x / 8) as u8, 250]));
    let mut request = FitRequest::new(folder.path().into());
    request.skin = Some(SkinChoice::Builtin);
    let fit = request.run(&|_| true).unwrap();
    let score = Score::facing_any_way(fit.finished.emote(), &landmarks(&stroll(), 1..9, false), false);
    assert!(score.mean <= 0.5, "{score:?}");
    assert!(fit.measurement.warning().is_none(), "{:?}", fit.warnings);
}

fn tiles(x: u32, y: u32) -> [u8; 3] {
    [[235, 235, 240], [200, 215, 235]][(x / 20 + y / 20) as usize % 2]
}

/// It has the same area in the `frames` as on a plain background.
fn assert_is_cut_out(emote: Emote, frames: impl Iterator<Item = RgbaImage>) {
    let area = |frames: &mut dyn Iterator<Item = RgbaImage>| {
        let folder = tempdir().unwrap();
        (0..8).zip(frames).for_each(|(number, it)| it.save(folder.path().join(format!("{number}.png"))).unwrap());
        let frame = Capture::open_any(folder.path(), 20.0, &|| true).unwrap().frame(0, 2).unwrap();
        frame.pixels().filter(|pixel| pixel[3] >= 128).count() as f32
    };
    let (found, wanted) = (area(&mut { frames }), area(&mut frames_of(emote, |_, _| [235, 235, 240])));
    assert!((found / wanted - 1.0).abs() < 0.05, "{found} and {wanted}");
}

#[test]
fn a_figure_is_cut_out_of_a_still_picture_also_on_a_page_and_if_only_its_head_moves() {
    assert_is_cut_out(stroll(), frames(tiles));
    for background in [tiles, |_, _| [200, 215, 235]] {
        let on_a_page = |frame: RgbaImage| {
            let mut page = RgbaImage::from_pixel(900, 700, Rgba([20, 20, 24, 255]));
            let viewer = RgbaImage::from_fn(500, 560, |x, y| Rgb(background(x, y)).to_rgba());
            imageops::replace(&mut page, &viewer, 80, 60);
            imageops::replace(&mut page, &frame, 200, 200);
            page
        };
        assert_is_cut_out(stroll(), frames(background).map(on_a_page));
    }

    let mut aside = Pose::default();
    aside[(Part::Head, Channel::Yaw)] = 0.3;
    let glance = || Emote::through(&[Pose::default(), aside], Some(Lead(0)));
    assert_is_cut_out(glance(), frames_of(glance(), tiles));
}

#[test]
fn a_figure_is_cut_out_of_dithered_frames() {
    let dithered = |mut frame: RgbaImage| {
        for (x, y, pixel) in frame.enumerate_pixels_mut() {
            let threshold = [0.125, 0.625, 0.875, 0.375][(x % 2 + 2 * (y % 2)) as usize];
            pixel.0 = pixel.0.map(|value| ((f32::from(value) / 51.0 + threshold).floor() * 51.0) as u8);
        }
        frame
    };
    assert_is_cut_out(stroll(), frames(|_, y| [250 - (y / 4) as u8, 230, 215]).map(dithered));
}

#[test]
fn pictures_have_the_frame_rate_that_is_given_and_useless_ones_are_named() {
    let folder = tempdir().unwrap();
    let open = |rate| Capture::open_any(folder.path(), rate, &|| true).map_err(|error| error.to_string());
    assert!(open(20.0).unwrap_err().contains("it has no frames"));
    save_jpegs(folder.path(), frames(|_, _| [235, 235, 240]));
    assert_eq!([10.0, 20.0, 40.0].map(|rate| open(rate).unwrap().tick_count()), [40, 20, 10]);

    save_jpegs(folder.path(), std::iter::once(RgbaImage::new(64, 64)));
    assert!(open(20.0).unwrap_err().contains("and the first is 64×64"));
    save_jpegs(folder.path(), std::iter::repeat_n(RgbaImage::new(64, 64), 20));
    assert!(open(20.0).unwrap_err().contains("no figure stands out"));
}
