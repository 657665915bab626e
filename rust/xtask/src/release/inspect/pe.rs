//! Binaries for Windows.

use anyhow::{Result, ensure};
use goblin::pe::PE;
use goblin::pe::header::{COFF_MACHINE_X86_64, machine_to_str};

use super::{Kind, check_entry, check_imports};

/// Every Windows 10 has these.
const SYSTEM: [&str; 11] = [
    "advapi32",
    "bcrypt",
    "bcryptprimitives",
    "combase",
    "kernel32",
    "ntdll",
    "ole32",
    "shell32",
    "user32",
    "userenv",
    "ws2_32",
];

pub(super) fn check(bytes: &[u8], kind: Kind) -> Result<()> {
    let pe = PE::parse(bytes)?;
    let machine = pe.header.coff_header.machine;
    ensure!(machine == COFF_MACHINE_X86_64, "it is for {}, not X86_64", machine_to_str(machine));
    check_entry(kind, pe.exports.iter().filter_map(|export| export.name))?;
    check_imports(&pe.libraries, is_part_of_windows)
}

fn is_part_of_windows(library: &str) -> bool {
    let library = library.to_lowercase();
    let name = library.trim_end_matches(".dll");
    SYSTEM.contains(&name) || name.starts_with("api-ms-win-core-") || name.starts_with("api-ms-win-crt-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_compiler_s_runtime_is_part_of_windows() {
        let libraries = ["KERNEL32.dll", "VCRUNTIME140.dll", "api-ms-win-crt-math-l1-1-0.dll", "libunwind.dll"];
        let fault = check_imports(&libraries, is_part_of_windows).unwrap_err();
        assert_eq!(fault.to_string(), "it needs VCRUNTIME140.dll and libunwind.dll, which the system may lack");
    }
}
