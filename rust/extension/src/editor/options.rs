//! A dictionary of options, from a script or a sidecar.

use godot::prelude::*;

use crate::engine::files;

#[derive(Debug, thiserror::Error)]
pub(super) enum OptionError {
    #[error("\"{name}\" is not an option. Use any of: {}", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("the option {name} cannot be {value}. Correct that option")]
    WrongType { name: String, value: String },
}

pub(super) struct Options<'a>(&'a VarDictionary);

impl<'a> Options<'a> {
    pub(super) fn new(given: &'a VarDictionary, known: &[&str]) -> Result<Self, OptionError> {
        match given.iter_shared().map(|(key, _)| key.to_string()).find(|key| !known.contains(&key.as_str())) {
            Some(name) => Err(OptionError::Unknown { name, known: known.iter().map(ToString::to_string).collect() }),
            None => Ok(Self(given)),
        }
    }

    /// Allows unknown keys: a sidecar may still hold the options of the importer that it had before.
    pub(super) fn among_others(given: &'a VarDictionary) -> Self {
        Self(given)
    }

    /// None for an option that is missing or null.
    pub(super) fn get<T: FromGodot>(&self, name: &str) -> Result<Option<T>, OptionError> {
        let value = self.0.get(name).filter(|value| !value.is_nil());
        let typed = |value: Variant| {
            value.try_to_relaxed().map_err(|_| OptionError::WrongType { name: name.into(), value: value.to_string() })
        };
        value.map(typed).transpose()
    }

    /// None for an empty text too.
    pub(super) fn text(&self, name: &str) -> Result<Option<String>, OptionError> {
        Ok(self.get::<String>(name)?.filter(|text| !text.trim().is_empty()))
    }

    /// Empty if it is missing.
    pub(super) fn path(&self, name: &str) -> Result<String, OptionError> {
        Ok(files::normalize(&self.text(name)?.unwrap_or_default()))
    }
}
