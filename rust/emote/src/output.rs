//! Writing a result without destroying anybody's work.
//!
//! Each result holds a *stamp*: a hash of its own content and of the name of its source. A file whose stamp matches
//! was made from the same source and has not been edited, so it can be replaced.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use serde_json::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Error, FileProblem, disk};

const STAMP_KEY: &str = "understudy_stamp";

/// Where a result goes, and what it may replace there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub path: PathBuf,
    /// Names what the result is made from. If it is empty, no earlier result counts as being from the same source.
    pub source: String,
    /// Files and folders that the result is made from. Not even `force` replaces these.
    pub inputs: Vec<PathBuf>,
    /// Whether to replace any other file.
    pub force: bool,
}

impl Output {
    /// An output that replaces nothing.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The result of reading one file.
    pub fn made_from(input: &Path, path: impl Into<PathBuf>) -> Self {
        Self { source: understudy_files::own_name(input), inputs: vec![input.into()], ..Self::new(path) }
    }

    /// Writes a JSON object, and gives the file's text.
    pub(crate) fn write_json(&self, mut object: Value) -> Result<String, Error> {
        let content = object.to_string();
        self.check_file(content.as_bytes(), |bytes| {
            let mut old: Value = serde_json::from_slice(bytes).ok()?;
            let stamp = old.as_object_mut()?.shift_remove(STAMP_KEY);
            Some((old.to_string().into(), stamp.and_then(|stamp| Some(stamp.as_str()?.into()))))
        })?;
        object[STAMP_KEY] = self.stamp(content.as_bytes()).into();
        let text = format!("{object:#}\n");
        disk::write(&self.path, text.as_bytes()).map(|()| text)
    }

    pub fn write_png(&self, picture: &RgbaImage) -> Result<(), Error> {
        self.check_file(picture, |bytes| Some((disk::decode_picture(bytes).ok()?.into_raw(), stamp_in_png(bytes))))?;
        let png = stamped_png(picture, self.stamp(picture)).map_err(|error| Error::unwritable(&self.path, error))?;
        disk::write(&self.path, &png)
    }

    pub(crate) fn stamp(&self, content: &[u8]) -> String {
        format!("{:016x}", xxh3_64_with_seed(content, xxh3_64(self.source.as_bytes())))
    }

    pub(crate) fn made(&self, content: &[u8], stamp: Option<&str>) -> bool {
        !self.source.is_empty() && stamp == Some(&self.stamp(content))
    }

    pub(crate) fn check_is_no_input(&self, file: &Path) -> Result<(), Error> {
        let is_input = self.inputs.iter().any(|input| understudy_files::is_within(file, input));
        if is_input { Err(Error::file(file, FileProblem::IsAnInput)) } else { Ok(()) }
    }

    /// `split` parts an existing file's bytes into content and stamp.
    fn check_file(&self, content: &[u8], split: fn(&[u8]) -> Option<Stamped>) -> Result<(), Error> {
        self.check_is_no_input(&self.path)?;
        if self.force || !self.path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(());
        }
        match disk::read(&self.path).ok().and_then(|bytes| split(&bytes)) {
            Some((old, stamp)) if old == content || self.made(&old, stamp.as_deref()) => Ok(()),
            _ => Err(Error::file(&self.path, FileProblem::NotOurs)),
        }
    }
}

/// A file's content, and its stamp if it has one.
type Stamped = (Vec<u8>, Option<String>);

fn stamp_in_png(bytes: &[u8]) -> Option<String> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let chunk = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == STAMP_KEY)?;
    Some(chunk.text.clone())
}

fn stamped_png(picture: &RgbaImage, stamp: String) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk(STAMP_KEY.into(), stamp)?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    writer.finish()?;
    Ok(bytes)
}
