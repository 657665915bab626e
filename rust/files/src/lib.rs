//! Reading users' files within a limit, and writing them whole.

mod disk;
mod text;

pub use disk::{ReadError, read_limited, write_whole};
pub use text::{TextError, decode, parse_json, whole_number};
