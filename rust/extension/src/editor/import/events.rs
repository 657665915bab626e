//! Markers and method calls. They are kept among a file's import options, and so survive a reimport.

use std::fmt;

use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationLibrary};
use godot::global::{str_to_var, var_to_str};
use godot::prelude::*;

use crate::editor::options::{OptionError, Options};
use crate::engine::animation::add_marker;

/// Seconds by which an event may lie past the end of its clip: the dock rounds times to this.
const END_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::editor) struct Event {
    /// None for every clip of the file.
    pub clip: Option<String>,
    pub time: f64,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::editor) enum Action {
    Marker(String),
    /// The arguments are in the engine's text form, which any thread may hold.
    Call {
        node: String,
        method: String,
        arguments: String,
    },
}

#[derive(Debug, thiserror::Error)]
pub(in crate::editor) enum EventError {
    #[error("it is not a dictionary. Make it one")]
    NotADictionary,
    #[error("give it either a marker or a method")]
    NoSingleAction,
    #[error("give it a time, in seconds from 0")]
    NoTime,
    #[error(transparent)]
    Field(#[from] OptionError),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum EventLeftOut {
    #[error("its event \"{0}\" is left out: its clip is gone, or ends before that")]
    NoPlace(Event),
    #[error("its event \"{0}\" is left out: a clip can have only one marker of each name. Rename it")]
    NameTaken(Event),
}

impl Event {
    pub(super) fn parse(given: &Variant) -> Result<Self, EventError> {
        let fields: VarDictionary = given.try_to().map_err(|_| EventError::NotADictionary)?;
        let fields = Options::new(&fields, &["clip", "time", "marker", "method", "node", "args"])?;
        let action = match (fields.text("marker")?, fields.text("method")?) {
            (Some(marker), None) => Action::Marker(marker),
            (None, Some(method)) => Action::Call {
                node: fields.text("node")?.unwrap_or_else(|| ".".into()),
                method,
                arguments: fields
                    .get::<AnyArray>("args")?
                    .map_or("[]".into(), |it| var_to_str(&it.to_variant()).into()),
            },
            _ => return Err(EventError::NoSingleAction),
        };
        let time = fields.get("time")?.filter(|time: &f64| *time >= 0.0).ok_or(EventError::NoTime)?;
        Ok(Self { clip: fields.text("clip")?, time, action })
    }

    pub fn is_in(&self, clip: &str) -> bool {
        self.clip.as_ref().is_none_or(|own| own == clip)
    }

    pub(super) fn add_to(&self, library: &Gd<AnimationLibrary>) -> Result<(), EventLeftOut> {
        let names = library.get_animation_list();
        let clips = names.iter_shared().filter(|name| self.is_in(&name.to_string()));
        let clips = clips.filter_map(|name| library.get_animation(&name));
        let clips = clips.filter(|clip| self.time <= f64::from(clip.get_length()) + END_TOLERANCE);
        // Every clip gets its turn, also after one has refused.
        let outcomes = clips.map(|clip| self.add_to_clip(clip));
        outcomes.reduce(Result::and).unwrap_or_else(|| Err(EventLeftOut::NoPlace(self.clone())))
    }

    fn add_to_clip(&self, mut clip: Gd<Animation>) -> Result<(), EventLeftOut> {
        let time = self.time.min(clip.get_length().into());
        match &self.action {
            Action::Marker(name) if clip.has_marker(name) => return Err(EventLeftOut::NameTaken(self.clone())),
            Action::Marker(name) => add_marker(&mut clip, name, time),
            // A track each, since a key replaces another at the same time.
            Action::Call { node, method, arguments } => {
                let track = clip.add_track(TrackType::METHOD);
                clip.track_set_path(track, node);
                let call = vdict! { "method" => &StringName::from(method), "args" => &str_to_var(arguments) };
                clip.track_insert_key(track, time, &call.to_variant());
            }
        }
        Ok(())
    }
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.action {
            Action::Marker(name) => write!(out, "{:.2} s: marker {name}", self.time),
            Action::Call { node, method, arguments } => {
                let listed = arguments.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(arguments);
                let node = if node == "." { String::new() } else { format!(" on {node}") };
                write!(out, "{:.2} s: call {method}({listed}){node}", self.time)
            }
        }
    }
}
