//! The mannequin on the project's own clips. Lengths are in metres.

mod actions;
mod gaits;
mod ground;
mod misuse;
mod sorting;
mod track;
