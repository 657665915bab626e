//! Side modules for the web.

use anyhow::{Result, bail, ensure};
use wasmparser::{Parser, Payload, TypeRef};

use super::{Kind, check_entry};

pub(super) fn check(bytes: &[u8]) -> Result<()> {
    let (mut is_side_module, mut exports) = (false, Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::CustomSection(section) => is_side_module |= section.name() == "dylink.0",
            Payload::ExportSection(section) => exports = section.into_iter().collect::<Result<_, _>>()?,
            Payload::ImportSection(section) => section.into_imports().try_for_each(|it| check_import(&it?))?,
            _ => {}
        }
    }
    ensure!(is_side_module, "it is not a side module");
    check_entry(Kind::Library, exports.iter().map(|export| export.name))
}

fn check_import(import: &wasmparser::Import) -> Result<()> {
    let name = import.name;
    match import.ty {
        TypeRef::Tag(_) => bail!("it needs {name}, but Godot has no WebAssembly exceptions"),
        TypeRef::Memory(memory) if memory.shared => bail!("it needs threads"),
        _ if name.starts_with("invoke_") => bail!("it needs {name}, but Godot has no JavaScript exceptions"),
        // The linker leaves whatever it cannot find for Godot to supply.
        _ if ["ufbx_", "_ZN", "_R"].iter().any(|ours| name.starts_with(ours)) && import.module == "env" => {
            bail!("{name} was not linked in")
        }
        _ => Ok(()),
    }
}
