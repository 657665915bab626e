//! From what a file holds to a humanoid with takes that are worth retargeting.

mod contents;
mod floor;
mod infer;
mod names;
mod opening;
mod performer;
mod postures;
mod reference;
mod rest;
mod takes;

pub use contents::Source;
pub use performer::{Hints, Performer};
pub use reference::Reference;
pub use rest::RestOrigin;
pub use takes::{DropReason, DroppedTake};
