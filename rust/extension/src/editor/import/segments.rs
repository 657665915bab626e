//! The import option `segments`, as a sidecar has it.

use godot::classes::Json;
use godot::prelude::*;
use understudy_motion::Segment;

use super::error::ImportError;

pub(super) fn parse(segment: &Variant) -> Result<Segment, ImportError> {
    let parsed = serde_json::from_str(&Json::stringify(segment).to_string()).and_then(serde_json::from_value);
    parsed.map_err(|cause| ImportError::Segment { given: segment.to_string(), cause })
}

pub(in crate::editor) fn to_variant(Segment { name, start, end, loop_mode, root_motion, mirror }: &Segment) -> Variant {
    let rounded = |seconds: &f32| (f64::from(*seconds) * 1000.0).round() / 1000.0;
    let mut segment = vdict! { "name" => name.as_str(), "start" => rounded(start), "end" => rounded(end) };
    loop_mode.inspect(|mode| segment.set("loop_mode", mode.name()));
    root_motion.inspect(|mode| segment.set("root_motion", mode.name()));
    mirror.inspect(|&is_on| segment.set("mirror", is_on));
    segment.to_variant()
}
