//! Motion files in, GLB packs out. What is read is converted once, to a right-handed world with Y up, in metres.

mod armature;
mod bvh;
mod dance;
mod document;
mod emote;
mod error;
mod fbx;
mod filming;
mod format;
mod frame_rate;
mod gltf;
mod landmarks;
mod layer;
mod names;
mod read;
pub mod report;
mod source_reader;
mod text;

pub use understudy_files::{TextError, parse_json, write_whole};

pub use self::armature::Armature;
pub use self::dance::{Dance, Move, MoveSource};
pub use self::document::{Document, Header};
pub use self::error::{Defect, Error};
pub use self::filming::{Filming, LandmarksFile};
pub use self::format::Format;
pub use self::gltf::{PACK_VERSION, PackIndex, PackOrigin, is_pack, write_pack, write_pack_with_origin};
pub use self::layer::LayerSpec;
pub use self::read::{companions, read};
pub use self::report::Report;
pub use self::source_reader::SourceReader;
