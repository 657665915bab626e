//! The layer definitions that dances share with the composite baker.

use serde::{Deserialize, Deserializer};
use understudy_catalog::layers::{Layer, Mask};
use understudy_motion::Clip;

use crate::text::{self, Mistake, OtherKeys, check_for_typos};

/// A layer of a composite, with its clip still to be looked up.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerSpec {
    clip: String,
    pub(crate) mask: Mask,
    weight: f32,
    speed: f32,
    offset: f32,
    graded: bool,
    model_space: bool,
}

impl LayerSpec {
    /// A reference such as "pack/Clip".
    pub fn clip(&self) -> &str {
        &self.clip
    }

    pub fn with_clip<'a>(&self, clip: &'a Clip) -> Layer<'a> {
        let mut layer = Layer::new(clip, self.mask.clone());
        (layer.weight, layer.speed, layer.offset) = (self.weight, self.speed, self.offset);
        (layer.is_graded, layer.is_in_model_space) = (self.graded, self.model_space);
        layer
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a layer: an object with \"mask\" and \"clip\"")]
struct LayerFields {
    clip: Option<String>,
    mask: Option<MaskField>,
    weight: Option<f32>,
    speed: Option<f32>,
    offset: Option<f32>,
    #[serde(default)]
    graded: bool,
    #[serde(default)]
    model_space: bool,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a mask is a name, or a list of bones")]
enum MaskField {
    Name(String),
    Bones(Vec<String>),
}

impl<'de> Deserialize<'de> for LayerSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        text::checked::<LayerFields, _, _>(deserializer, "a layer")
    }
}

impl TryFrom<LayerFields> for LayerSpec {
    type Error = Mistake;

    fn try_from(fields: LayerFields) -> Result<Self, Mistake> {
        check_for_typos(&fields.others, &["clip", "mask", "weight", "speed", "offset", "graded", "model_space"])?;
        let mask = match fields.mask {
            Some(MaskField::Name(name)) => name.parse::<Mask>().map_err(|error| Mistake::Layer(error.into()))?,
            Some(MaskField::Bones(bones)) => Mask::Bones(bones),
            None => Mask::Full,
        };
        let spec = Self {
            clip: fields.clip.ok_or(Mistake::LayerWithoutClip)?.trim().into(),
            mask,
            weight: fields.weight.unwrap_or(1.0),
            speed: fields.speed.unwrap_or(1.0),
            offset: fields.offset.unwrap_or(0.0),
            graded: fields.graded,
            model_space: fields.model_space,
        };
        let still = Clip::new("", 0.0, 1.0, Vec::new());
        spec.with_clip(&still).check().map_err(|error| Mistake::Layer(error.into()))?;
        Ok(spec)
    }
}
