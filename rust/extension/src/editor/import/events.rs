//! Markers and method calls. They are kept among a file's import options, and so survive a reimport.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationLibrary};
use godot::global::{str_to_var, var_to_str};
use godot::prelude::*;

use crate::editor::options::Options;

#[derive(Clone, PartialEq)]
pub(in crate::editor) struct Event {
    /// None for every clip of the file.
    pub clip: Option<String>,
    pub time: f64,
    pub action: Action,
}

#[derive(Clone, PartialEq)]
pub(in crate::editor) enum Action {
    Marker(String),
    /// The arguments are in the engine's text form, which any thread may hold.
    Call {
        node: String,
        method: String,
        arguments: String,
    },
}

impl Event {
    pub fn parse(given: Variant) -> Result<Self, String> {
        let parse = || {
            let fields: VarDictionary = given.try_to().map_err(|_| "it is not a dictionary. Make it one")?;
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
                _ => return Err("give it either a marker or a method".to_owned()),
            };
            let time = fields.get("time")?.filter(|time: &f64| *time >= 0.0);
            Ok(Self { clip: fields.text("clip")?, time: time.ok_or("give it a time, in seconds from 0")?, action })
        };
        parse().map_err(|cause| format!("the event {given} cannot be used: {cause}"))
    }

    pub fn is_in(&self, clip: &str) -> bool {
        self.clip.as_ref().is_none_or(|own| own == clip)
    }

    /// Gives a warning if no clip has a place for it.
    pub(super) fn add_to(&self, library: &Gd<AnimationLibrary>) -> Option<String> {
        let names = library.get_animation_list();
        let clips = names.iter_shared().filter(|name| self.is_in(&name.to_string()));
        let clips = clips.filter_map(|name| library.get_animation(&name));
        let placed = clips.filter(|clip| self.time <= f64::from(clip.get_length()) + 1e-3).map(|clip| self.key(clip));
        (placed.count() == 0)
            .then(|| format!("its event \"{self}\" is left out: its clip is gone, or ends before that"))
    }

    fn key(&self, mut clip: Gd<Animation>) {
        let time = self.time.min(clip.get_length().into());
        match &self.action {
            Action::Marker(name) => clip.add_marker(name, time),
            // A track each, since a key replaces another at the same time.
            Action::Call { node, method, arguments } => {
                let track = clip.add_track(TrackType::METHOD);
                clip.track_set_path(track, node);
                let call = vdict! { "method" => &StringName::from(method), "args" => &str_to_var(arguments) };
                clip.track_insert_key(track, time, &call.to_variant());
            }
        }
    }
}

impl std::fmt::Display for Event {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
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
