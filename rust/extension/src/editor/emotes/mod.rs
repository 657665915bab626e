//! Fitting emotes to frames: the classes that scripts use, and the dock that is built on them.

mod dock;
mod error;
mod fitter;
mod form;
mod recorded_scene;
mod recorder;
mod result_view;
mod script_options;

pub(super) use dock::UnderstudyEmoteDock;
