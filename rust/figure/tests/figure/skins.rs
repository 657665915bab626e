use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use understudy_figure::{NotASkin, Skin};

#[test]
fn the_arms_width_survives_saving() {
    let reopened = |skin: &Skin| Skin::from_image(skin.image().clone()).unwrap().is_slim();
    let slim = Skin::builtin().with_slim_arms(true);
    assert!(!reopened(&Skin::builtin()));
    assert!(reopened(&slim));
    assert!(!reopened(&slim.with_slim_arms(false)));
}

#[test]
fn a_legacy_skin_mirrors_its_right_limbs() {
    let mut legacy = RgbaImage::from_pixel(64, 32, Rgba([9, 9, 9, 255]));
    // The outermost column of the right leg's front.
    legacy[(4, 25)] = Rgba([200, 0, 0, 255]);
    let skin = Skin::from_image(legacy).unwrap();
    assert_eq!(skin.image()[(23, 57)], Rgba([200, 0, 0, 255]));
    assert_eq!(skin.image()[(40, 8)][3], 0, "an opaque legacy skin has no hat");
}

#[test]
fn larger_skins_are_taken_and_other_pictures_are_not() {
    let doubled = imageops::resize(Skin::builtin().image(), 128, 128, FilterType::Nearest);
    assert_eq!(Skin::from_image(doubled).unwrap(), Skin::builtin());
    assert_eq!(Skin::from_image(RgbaImage::new(100, 80)), Err(NotASkin { width: 100, height: 80 }));
}

#[test]
fn real_skins_are_told_apart() {
    let Some(shared) = xtask::shared() else { return };
    for (name, is_slim) in [("classic_64x64", false), ("slim_64x64", true), ("legacy_64x32", false)] {
        let image = image::open(shared.join(format!("emotes/samples/skins/{name}.png"))).unwrap();
        assert_eq!(Skin::from_image(image.into_rgba8()).unwrap().is_slim(), is_slim);
    }
}
