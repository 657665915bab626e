//! Reading and writing single files, with errors that name them.

use std::io::Cursor;
use std::path::Path;

use image::{ImageError, ImageFormat, ImageReader, RgbaImage};
use understudy_figure::{Emote, Skin};

use crate::{Error, FileProblem, limits};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    understudy_files::read_limited(path, limits::FILE_SIZE).map_err(|error| Error::file(path, error))
}

/// Whole or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    understudy_files::write_whole(path, bytes).map_err(|error| Error::unwritable(path, error))
}

pub fn read_emote(path: &Path) -> Result<Emote, Error> {
    Emote::parse(&read(path)?).map_err(|error| Error::file(path, error))
}

pub fn read_skin(path: &Path) -> Result<Skin, Error> {
    Skin::from_image(read_picture(path)?).map_err(|error| Error::file(path, error))
}

pub(crate) fn read_picture(path: &Path) -> Result<RgbaImage, Error> {
    decode_picture(&read(path)?).map_err(|problem| Error::file(path, problem))
}

pub(crate) fn decode_picture(bytes: &[u8]) -> Result<RgbaImage, FileProblem> {
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Png));
    reader.limits(picture_limits());
    reader.decode().map(|image| image.into_rgba8()).map_err(picture_problem)
}

pub(crate) fn picture_limits() -> image::Limits {
    let mut allowed = image::Limits::default();
    (allowed.max_image_width, allowed.max_image_height) = (Some(limits::IMAGE_SIDE), Some(limits::IMAGE_SIDE));
    allowed
}

pub(crate) fn picture_problem(error: ImageError) -> FileProblem {
    match error {
        ImageError::Limits(_) => FileProblem::ImageTooLarge,
        error => FileProblem::NotAPicture(error.into()),
    }
}

pub fn encode_png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).expect("our pictures have a size, and memory takes any write");
    bytes.into_inner()
}

pub fn save_png(image: &RgbaImage, path: &Path) -> Result<(), Error> {
    write(path, &encode_png(image))
}
