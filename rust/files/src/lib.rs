//! Reading users' files within a limit, and writing them whole.

mod depth;
mod disk;
mod text;

pub use disk::{ReadError, is_within, own_name, read_limited, write_whole};
pub use text::{TextError, decode, parse_json, whole_number};
