//! Names of nodes.

/// Blender lets a hat be named after the bone that wears it. Roles go by name, so the two have to be told apart.
pub(crate) fn apart_from_its_bone(name: &str, parent: Option<&str>, is_leaf_mesh: bool) -> String {
    if is_leaf_mesh && parent == Some(name) { format!("{name} (mesh)") } else { name.into() }
}
