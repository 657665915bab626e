//! From what a file holds to a humanoid with takes that are worth retargeting.

mod contents;
mod figures;
mod floor;
mod infer;
mod names;
mod opening;
mod performer;
mod postures;
mod reference;
mod rest;
mod space;
mod takes;

pub use contents::Source;
pub(crate) use infer::stood_at_ease;
pub use performer::{Hints, NamedTake, Performer};
pub use reference::Reference;
pub use rest::RestOrigin;
pub use takes::{DropReason, DroppedTake};
