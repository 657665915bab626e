//! A file's import options, checked and with the project's settings filled in.

use godot::prelude::*;
use understudy_formats::SourceReader;

use super::events::Event;
use super::target::Choice;
use crate::editor::options::Options;
use crate::engine::{bone_map, files};
use crate::settings;

#[derive(Clone, PartialEq)]
pub(in crate::editor) struct Recipe {
    pub clip_name: String,
    pub reader: SourceReader,
    pub options: understudy_motion::Options,
    pub events: Vec<Event>,
    pub target: Choice,
}

impl Recipe {
    /// Options that are missing have their defaults.
    pub(super) fn parse(given: &VarDictionary) -> Result<Self, String> {
        Self::read(&Options::among_others(given))
    }

    fn read(given: &Options) -> Result<Self, String> {
        let mut reader = SourceReader::default();
        reader.roles = bone_map::load(&given.path("bone_map")?).map_err(|error| error.to_string())?;
        if let Some(corrections) = given.get::<AnyDictionary>("roles")? {
            let corrections = bone_map::from_dictionary(&corrections).map_err(|error| error.to_string())?;
            reader.roles.retain(|_, bone| !corrections.values().any(|taken| taken == bone));
            reader.roles.extend(corrections);
        }
        reader.reference =
            Some(given.path("reference_file")?).filter(|it| !it.is_empty()).map(|it| files::on_disk(&it));
        let events = given.get::<AnyArray>("events")?;
        Ok(Self {
            clip_name: given.text("clip_name")?.unwrap_or_default(),
            reader,
            options: solver_options(given)?,
            events: events.iter().flat_map(|all| all.iter_shared()).map(Event::parse).collect::<Result<_, _>>()?,
            target: Choice::of_file(given).or_the_projects(),
        })
    }
}

/// None if the file follows the project.
pub(super) fn own_root_motion(given: &Options) -> Option<String> {
    given.text("root_motion").ok().flatten().filter(|mode| mode != "project")
}

fn solver_options(given: &Options) -> Result<understudy_motion::Options, String> {
    let mut options = understudy_motion::Options::default();
    let root_motion = own_root_motion(given).unwrap_or_else(settings::root_motion);
    options.root_motion = root_motion.parse().map_err(|error| format!("{error}"))?;
    if let Some(mode) = given.text("loop_mode")? {
        options.loop_mode = mode.parse().map_err(|error| format!("{error}"))?;
    }
    given.update("trim_start", &mut options.trim_start)?;
    given.update("trim_end", &mut options.trim_end)?;
    given.update("mirror", &mut options.mirror)?;
    given.update("smoothing", &mut options.smoothing)?;
    given.update("foot_contacts", &mut options.foot_contacts)?;
    given.update("hand_contacts", &mut options.hand_contacts)?;
    options.frame_rate = given.get("frame_rate")?.filter(|&rate| rate != 0.0);
    options.max_error = given.get::<f32>("max_error_mm")?.map_or(options.max_error, |error| error / 1000.0);
    if let Some(props) = given.get::<AnyDictionary>("props")? {
        options.props.extend(props.iter_shared().map(|(from, to)| (from.to_string(), to.to_string())));
    }
    Ok(options)
}
