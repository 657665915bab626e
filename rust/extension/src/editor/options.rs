//! A dictionary of options, from a script or a sidecar.

use godot::prelude::*;

use crate::engine::files;

pub(super) struct Options<'a>(&'a VarDictionary);

impl<'a> Options<'a> {
    pub(super) fn new(given: &'a VarDictionary, known: &[&str]) -> Result<Self, String> {
        match given.iter_shared().map(|(key, _)| key.to_string()).find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(format!("\"{key}\" is not an option. Use any of: {}", known.join(", "))),
            None => Ok(Self(given)),
        }
    }

    /// A sidecar may still hold the options of the importer that it had before.
    pub(super) fn among_others(given: &'a VarDictionary) -> Self {
        Self(given)
    }

    /// None for an option that is missing or null.
    pub(super) fn get<T: FromGodot>(&self, name: &str) -> Result<Option<T>, String> {
        let value = self.0.get(name).filter(|value| !value.is_nil());
        let typed = |value: Variant| {
            value.try_to_relaxed().map_err(|_| format!("the option {name} cannot be {value}. Correct that option"))
        };
        value.map(typed).transpose()
    }

    /// Leaves `value` as it is if the option is missing.
    pub(super) fn update<T: FromGodot + Copy>(&self, name: &str, value: &mut T) -> Result<(), String> {
        *value = self.get(name)?.unwrap_or(*value);
        Ok(())
    }

    /// None for an empty text too.
    pub(super) fn text(&self, name: &str) -> Result<Option<String>, String> {
        Ok(self.get::<String>(name)?.filter(|text| !text.trim().is_empty()))
    }

    /// Empty if it is missing.
    pub(super) fn path(&self, name: &str) -> Result<String, String> {
        Ok(files::normalize(&self.text(name)?.unwrap_or_default()))
    }
}
