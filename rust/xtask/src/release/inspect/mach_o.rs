//! Universal binaries for macOS.

use anyhow::{Context, Result, bail, ensure};
use goblin::mach::cputype::{CPU_TYPE_ARM64, CPU_TYPE_X86_64};
use goblin::mach::load_command::CommandVariant;
use goblin::mach::{Mach, MachO};
use sha2::{Digest, Sha256};

use super::{Kind, NEWEST_MACOS, check_entry, check_imports};

const SYSTEM: [&str; 3] = ["/usr/lib/libSystem.B.dylib", "/usr/lib/libiconv.2.dylib", "/usr/lib/libcharset.1.dylib"];

pub(super) fn check(bytes: &[u8], kind: Kind) -> Result<()> {
    let Mach::Fat(universal) = Mach::parse(bytes)? else { bail!("it is not universal") };
    for (cpu, name) in [(CPU_TYPE_ARM64, "arm64"), (CPU_TYPE_X86_64, "x86-64")] {
        let part = universal.find_cputype(cpu)?.with_context(|| format!("it has no part for {name}"))?;
        check_part(part.slice(bytes), kind).with_context(|| format!("in its part for {name}"))?;
    }
    Ok(())
}

fn check_part(bytes: &[u8], kind: Kind) -> Result<()> {
    let binary = MachO::parse(bytes, 0)?;
    check_entry(kind, binary.exports()?.iter().filter_map(|export| export.name.strip_prefix('_')))?;
    // The first is the binary itself.
    check_imports(&binary.libs[1..], |name| SYSTEM.contains(&name))?;

    let mut signature_start = None;
    for command in &binary.load_commands {
        match command.command {
            CommandVariant::BuildVersion(version) => {
                ensure!(version.minos <= NEWEST_MACOS << 16, "it needs a macOS newer than {NEWEST_MACOS}.0");
            }
            CommandVariant::CodeSignature(signature) => signature_start = Some(signature.dataoff as usize),
            _ => {}
        }
    }
    let (code, signature) = signature_start.and_then(|at| bytes.split_at_checked(at)).context("it is not signed")?;
    let directory = CodeDirectory::find(signature).context("its signature is not an ad hoc one with SHA-256")?;
    let hashes: Vec<u8> = code.chunks(directory.page_size).flat_map(Sha256::digest).collect();
    ensure!(hashes == directory.page_hashes, "it has changed since it was signed");
    Ok(())
}

/// The part of a signature that macOS compares with the code. The layout is that of XNU's `cs_blobs.h`.
struct CodeDirectory<'a> {
    page_size: usize,
    page_hashes: &'a [u8],
}

impl<'a> CodeDirectory<'a> {
    fn find(signature: &'a [u8]) -> Option<Self> {
        const MAGIC: usize = 0xfade_0c02;
        const AD_HOC_FLAG: usize = 2;
        const SHA_256: u8 = 2;
        let word = |bytes: &[u8], at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize);

        let mut blobs = (0..word(signature, 8)?).map_while(|index| signature.get(word(signature, 16 + 8 * index)?..));
        let directory = blobs.find(|blob| word(blob, 0) == Some(MAGIC))?;
        let (flags, hashes_start, page_count) = (word(directory, 12)?, word(directory, 16)?, word(directory, 28)?);
        let &[hash_size, hash_type, _platform, page_size_log2] = directory.get(36..)?.first_chunk()?;
        let page_hashes = directory.get(hashes_start..)?.get(..page_count * usize::from(hash_size))?;
        let page_size = 1usize.checked_shl(page_size_log2.into())?;
        (flags & AD_HOC_FLAG != 0 && hash_type == SHA_256).then_some(Self { page_size, page_hashes })
    }
}
