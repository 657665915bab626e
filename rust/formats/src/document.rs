//! What every reader gives.

use understudy_motion::Source;

/// A motion file, as read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    pub header: Header,
    pub source: Source,
}

/// What a file says of itself.
#[derive(Clone, Debug)]
pub struct Header {
    /// Such as "FBX 7400, binary".
    pub(crate) format: String,
    /// Metres in one of the file's own units, if it says.
    pub(crate) unit: Option<f32>,
    /// The file's own up axis, such as "+Z".
    pub(crate) up_axis: &'static str,
}
