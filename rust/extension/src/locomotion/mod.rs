//! The nodes that make a character get about: [`Locomotion`](node::Locomotion) and `FootPlacement`.

mod body;
mod clips;
mod driver;
mod foot_placement;
mod ground;
mod kind_properties;
mod node;

pub(crate) use clips::Prepared;
