//! A row in the inspector for each clip, which says what it was taken for and lets the user choose otherwise.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use understudy_locomotion::Kind;

const PREFIX: &str = "kinds/";

pub(super) fn row(reference: &str, found: Kind, corrections: &VarDictionary) -> PropertyInfo {
    let own =
        if corrections.contains_key(reference) { "As measured".into() } else { format!("Found ({})", found.name()) };
    let choices = std::iter::once(own.as_str()).chain(Kind::ALL.map(Kind::name)).collect::<Vec<_>>().join(",");
    PropertyInfo {
        hint_info: PropertyHintInfo { hint: PropertyHint::ENUM, hint_string: GString::from(&choices) },
        usage: PropertyUsageFlags::EDITOR,
        ..PropertyInfo::new_var::<i64>(&format!("{PREFIX}{reference}"))
    }
}

/// None for any other `property`.
pub(super) fn get(property: &StringName, corrections: &VarDictionary) -> Option<Variant> {
    let named = corrections.get(property.to_string().strip_prefix(PREFIX)?);
    Some(
        named
            .and_then(|kind| Kind::named(&kind.stringify().to_string()))
            .map_or(0, |kind| kind as i64 + 1)
            .to_variant(),
    )
}

/// The corrections as they are after the choice. They are a copy, since other nodes may share them.
pub(super) fn set(property: &StringName, choice: &Variant, corrections: &VarDictionary) -> Option<VarDictionary> {
    let (property, mut corrections) = (property.to_string(), corrections.duplicate_shallow());
    let reference = property.strip_prefix(PREFIX)?;
    match choice.try_to::<u8>().ok().and_then(|choice| Kind::ALL.get(usize::from(choice).checked_sub(1)?)) {
        Some(kind) => corrections.set(reference, kind.name()),
        None => _ = corrections.remove(reference),
    }
    Some(corrections)
}
