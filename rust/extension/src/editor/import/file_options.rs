//! A file's import options, checked and with the project's settings filled in.

use godot::prelude::*;
use understudy_formats::SourceReader;
use understudy_motion::{ClipOption, OptionField};

use super::dock_options::{FOLLOW_PROJECT, ROOT_MOTION};
use super::error::ImportError;
use super::events::Event;
use super::segments;
use super::target::TargetFiles;
use crate::editor::options::Options;
use crate::engine::{bone_map, files};
use crate::settings;

#[derive(Clone, PartialEq)]
pub(in crate::editor) struct FileOptions {
    pub clip_name: String,
    pub reader: SourceReader,
    pub solver: understudy_motion::Options,
    pub events: Vec<Event>,
    pub target: TargetFiles,
}

impl FileOptions {
    /// Options that are missing have their defaults.
    pub(super) fn parse(given: &VarDictionary) -> Result<Self, ImportError> {
        let given = Options::among_others(given);
        Ok(Self {
            clip_name: given.text("clip_name")?.unwrap_or_default(),
            reader: source_reader(&given)?,
            solver: solver_options(&given)?,
            events: events(&given)?,
            target: TargetFiles::named_in(&given).resolve(),
        })
    }
}

pub(super) fn follows_project_root_motion(given: &Options) -> bool {
    given.text(ROOT_MOTION).ok().flatten().is_none_or(|mode| mode == FOLLOW_PROJECT)
}

fn source_reader(given: &Options) -> Result<SourceReader, ImportError> {
    let mut reader = SourceReader::default();
    reader.roles = bone_map::load(&given.path("bone_map")?)?;
    if let Some(corrections) = given.get::<AnyDictionary>("roles")? {
        let corrections = bone_map::from_dictionary(&corrections)?;
        reader.roles.retain(|_, bone| !corrections.values().any(|taken| taken == bone));
        reader.roles.extend(corrections);
    }
    reader.reference = Some(given.path("reference_file")?).filter(|it| !it.is_empty()).map(|it| files::on_disk(&it));
    Ok(reader)
}

fn solver_options(given: &Options) -> Result<understudy_motion::Options, ImportError> {
    let mut options = understudy_motion::Options::default();
    for &ClipOption { name, ref field, .. } in ClipOption::ALL {
        match field {
            OptionField::Switch(field) => {
                given.get(name)?.inspect(|&is_on| *field(&mut options) = is_on);
            }
            OptionField::Number(number) => {
                // The dock has no empty number, so it shows one that is not set as 0.
                let is_unset = (number.get)(&options).is_none();
                let value = given.get::<f32>(name)?.filter(|&value| !(is_unset && value == 0.0));
                value.inspect(|&value| (number.set)(&mut options, value));
            }
            OptionField::Choice { set, .. } => {
                let is_projects = name == ROOT_MOTION && follows_project_root_motion(given);
                if let Some(choice) = if is_projects { Some(settings::root_motion()) } else { given.text(name)? } {
                    set(&mut options, &choice)?;
                }
            }
            OptionField::Segments(field) => {
                let listed = given.get::<AnyArray>(name)?;
                *field(&mut options) = listed
                    .iter()
                    .flat_map(|all| all.iter_shared())
                    .map(|it| segments::parse(&it))
                    .collect::<Result<_, _>>()?;
            }
            OptionField::BonePairs(field) => {
                let pairs = given.get::<AnyDictionary>(name)?;
                let pairs = pairs.iter().flat_map(|pairs| pairs.iter_shared());
                field(&mut options).extend(pairs.map(|(from, to)| (from.to_string(), to.to_string())));
            }
        }
    }
    Ok(options)
}

fn events(given: &Options) -> Result<Vec<Event>, ImportError> {
    let parse =
        |event: Variant| Event::parse(&event).map_err(|cause| ImportError::Event { given: event.to_string(), cause });
    given.get::<AnyArray>("events")?.iter().flat_map(|all| all.iter_shared()).map(parse).collect()
}
