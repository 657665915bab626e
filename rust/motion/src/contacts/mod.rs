//! Keeping feet and hands where the source has them, although the target's proportions differ.
//!
//! [`detect`] notes when the source touches, and [`hold`] turns that into goals for a target.

mod detect;
mod hold;

pub(crate) use detect::Contacts;
