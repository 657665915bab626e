//! Binaries for Linux and Android.

use anyhow::{Context, Result, ensure};
use goblin::elf::Elf;
use goblin::elf::header::{EM_AARCH64, machine_to_str};
use goblin::elf::program_header::{PT_GNU_EH_FRAME, PT_LOAD, PT_TLS};

use super::{ANDROID_PAGE_SIZE, Kind, NEWEST_GLIBC, check_entry, check_imports};

const GLIBC: [&str; 6] =
    ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"];
const BIONIC: [&str; 3] = ["libc.so", "libm.so", "libdl.so"];

pub(super) fn check_linux(bytes: &[u8], machine: u16, kind: Kind) -> Result<()> {
    let elf = parse(bytes, machine, kind)?;
    for library in elf.verneed.iter().flatten() {
        for need in &library {
            check_glibc(elf.dynstrtab.get_at(need.vna_name).context("a version has no name")?)?;
        }
    }
    check_imports(&elf.libraries, |name| GLIBC.contains(&name))
}

pub(super) fn check_android(bytes: &[u8]) -> Result<()> {
    let elf = parse(bytes, EM_AARCH64, Kind::Library)?;
    check_imports(&elf.libraries, |name| BIONIC.contains(&name))?;
    let segments = |kind| elf.program_headers.iter().filter(move |segment| segment.p_type == kind);
    ensure!(segments(PT_LOAD).all(|it| it.p_align >= ANDROID_PAGE_SIZE), "it is not aligned to pages of 16 KB");
    ensure!(segments(PT_TLS).next().is_none(), "it has thread-local storage, which needs Android 10");
    ensure!(segments(PT_GNU_EH_FRAME).next().is_some(), "it has no index for unwinding, so a panic would abort");
    Ok(())
}

fn parse(bytes: &[u8], machine: u16, kind: Kind) -> Result<Elf<'_>> {
    let elf = Elf::parse(bytes)?;
    let found = elf.header.e_machine;
    ensure!(found == machine, "it is for {}, not {}", machine_to_str(found), machine_to_str(machine));
    let defined = elf.dynsyms.iter().filter(|symbol| !symbol.is_import());
    check_entry(kind, defined.filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name)))?;
    Ok(elf)
}

/// `version` is such as `GLIBC_2.2.5`. One without a number, such as `GLIBC_ABI_DT_RELR`, is newer than ours.
fn check_glibc(version: &str) -> Result<()> {
    let Some(numbers) = version.strip_prefix("GLIBC_") else { return Ok(()) };
    let numbers: Result<Vec<u32>, _> = numbers.split('.').map(str::parse).collect();
    ensure!(numbers.is_ok_and(|numbers| numbers[..] <= NEWEST_GLIBC[..]), "it needs {version}, which is too new");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glibc_versions_compare_as_numbers() {
        for (version, is_old_enough) in
            [("2.2.5", true), ("2.9", true), ("2.28", true), ("2.29", false), ("ABI", false)]
        {
            assert_eq!(check_glibc(&format!("GLIBC_{version}")).is_ok(), is_old_enough, "{version}");
        }
    }

    #[test]
    #[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
    fn an_ordinary_build_is_refused_for_each_fault() -> Result<()> {
        use goblin::elf::header::EM_X86_64;

        let ourselves = std::fs::read(std::env::current_exe()?)?;
        let fault = |machine, kind| check_linux(&ourselves, machine, kind).unwrap_err().to_string();
        assert_eq!(fault(EM_AARCH64, Kind::Command), "it is for X86_64, not AARCH64");
        assert_eq!(fault(EM_X86_64, Kind::Library), "it does not export gdext_rust_init");
        // A newer glibc, or on an old system `libgcc_s`.
        assert!(fault(EM_X86_64, Kind::Command).starts_with("it needs "));
        Ok(())
    }
}
