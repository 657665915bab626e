//! Keeping feet, hands and skin where the source has them, although the target's build differs.
//!
//! [`detect`] notes when the source's feet and hands are down, and [`hold`] turns that into goals for a target's joints.
//! [`touches`] notes where its skin touches, and [`skin`] does the same for a target's flesh.

mod arms;
mod calm;
mod detect;
mod detour;
mod floor;
mod grip;
mod hold;
mod skin;
mod touches;

pub(crate) use detect::Contacts;
pub(crate) use touches::Touches;
