//! Pictures to and from `Image`.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use understudy_figure::RgbaImage;

pub(crate) fn from_engine(image: &Gd<Image>) -> Option<RgbaImage> {
    let mut copy = Image::new_gd();
    copy.copy_from(image);
    copy.decompress();
    copy.clear_mipmaps();
    copy.convert(Format::RGBA8);
    RgbaImage::from_raw(copy.get_width() as u32, copy.get_height() as u32, copy.get_data().to_vec())
}

pub(crate) fn texture(picture: &RgbaImage) -> Option<Gd<ImageTexture>> {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let image = Image::create_from_data(width, height, false, Format::RGBA8, &picture.as_raw().as_slice().into())?;
    ImageTexture::create_from_image(&image)
}
