//! Fitting emotes to frames: the classes that scripts use, and the dock that is built on them.

mod dock;
mod fitter;
mod form;
mod judge;
mod recorder;
mod request;
mod studio;

pub(super) use dock::UnderstudyEmoteDock;
