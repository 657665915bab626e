//! A library for Android, without the NDK, which only Google may hand out.
//!
//! The NDK would give three things. In place of its C headers we use musl's, which on arm64 declare alike the little
//! that ufbx and the unwinder call. The unwinder is built from Rust's copy of its source. And as in the NDK, the
//! system's libraries are stubs, so that a call to a function which is not listed fails to link.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::inspect::ANDROID_PAGE_SIZE;
use super::toolchain::{Toolchain, set_rust_flags};
use crate::{files, process, provision};

pub(super) const TRIPLE: &str = "aarch64-linux-android";
/// Android 7, the oldest that Godot 4.6 runs on.
const CLANG_TARGET: &str = "--target=aarch64-linux-android24";

/// What we call in each system library. Before adding a name, see in Bionic's `*.map.txt` that API level 24 has it.
const SYSTEM_LIBRARIES: [(&str, &str); 4] = [
    ("libc.so", include_str!("android/libc.txt")),
    ("libm.so", include_str!("android/libm.txt")),
    ("libdl.so", include_str!("android/libdl.txt")),
    // The standard library asks the linker for it, and calls nothing in it.
    ("liblog.so", ""),
];

const UNWINDER_SOURCES: [&str; 5] =
    ["libunwind.cpp", "UnwindLevel1.c", "UnwindLevel1-gcc-ext.c", "UnwindRegistersRestore.S", "UnwindRegistersSave.S"];

pub(super) fn cargo(toolchain: &Toolchain) -> Result<Command> {
    let sysroot = Sysroot::create(toolchain)?;
    for (name, symbols) in SYSTEM_LIBRARIES {
        sysroot.add_stub(name, symbols)?;
    }
    sysroot.add_unwinder()?;

    let mut cargo = toolchain.build(TRIPLE, None)?;
    cargo.env("CC_aarch64_linux_android", sysroot.compiler());
    cargo.env("AR_aarch64_linux_android", toolchain.llvm_tool("llvm-ar"));
    cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", toolchain.llvm_tool("rust-lld"));
    let search = format!("-Lnative={}", sysroot.folder.display());
    let link = format!("-Clink-args=--no-undefined --error-limit=0 -z max-page-size={ANDROID_PAGE_SIZE}");
    set_rust_flags(&mut cargo, &["-Clinker-flavor=ld.lld", &search, &link]);
    Ok(cargo)
}

struct Sysroot<'a> {
    toolchain: &'a Toolchain,
    folder: PathBuf,
}

impl<'a> Sysroot<'a> {
    /// With a C compiler in it: the Clang within Zig.
    fn create(toolchain: &'a Toolchain) -> Result<Self> {
        let sysroot = Self { toolchain, folder: Toolchain::build_folder().join("android-sysroot") };
        let zig = provision::zig_folder()?;
        let headers = ["include", "libc/include/aarch64-linux-musl", "libc/include/generic-musl"]
            .map(|folder| format!("-isystem '{}'", zig.join("lib").join(folder).display()))
            .join(" ");
        // musl's `assert` and `errno`, and Clang's atomics, would call functions that Android lacks.
        let adapted = "-DNDEBUG -D__errno_location=__errno -mno-outline-atomics";
        let flags = format!("{CLANG_TARGET} -fPIC {adapted} -nostdinc {headers}");
        files::write(&sysroot.compiler(), format!("#!/bin/sh\nexec '{}/zig' clang \"$@\" {flags}\n", zig.display()))?;
        process::run(Command::new("chmod").arg("+x").arg(sysroot.compiler()))?;
        Ok(sysroot)
    }

    fn compiler(&self) -> PathBuf {
        self.folder.join("cc")
    }

    fn add_stub(&self, name: &str, symbols: &str) -> Result<()> {
        let source = self.folder.join(name).with_extension("s");
        let define = |symbol: &str| format!(".globl {symbol}\n{symbol}: ret\n");
        files::write(&source, symbols.split_whitespace().map(define).collect::<String>())?;
        let mut link = Command::new(self.toolchain.llvm_tool("rust-lld"));
        link.args(["-flavor", "gnu", "-shared", "-soname", name, "-o"]).arg(self.folder.join(name));
        process::run(link.arg(self.compile(&source, &["-w"])?))
    }

    /// The bindings catch a panic and report it, which takes an unwinder. Android has had one only since version 11.
    fn add_unwinder(&self) -> Result<()> {
        let source = self.toolchain.rust_source().join("src/llvm-project/libunwind");
        let include = format!("-I{}", source.join("include").display());
        let flags = "-O2 -funwind-tables -fno-exceptions -fno-rtti -fvisibility=hidden \
            -D_LIBUNWIND_IS_NATIVE_ONLY -D_LIBUNWIND_HIDE_SYMBOLS";
        let flags: Vec<_> = flags.split(' ').chain([include.as_str()]).collect();
        let mut archive = Command::new(self.toolchain.llvm_tool("llvm-ar"));
        archive.arg("rcs").arg(self.folder.join("libunwind.a"));
        for name in UNWINDER_SOURCES {
            archive.arg(self.compile(&source.join("src").join(name), &flags)?);
        }
        process::run(&mut archive)
    }

    fn compile(&self, source: &Path, flags: &[&str]) -> Result<PathBuf> {
        let object = self.folder.join(source.file_name().unwrap_or_default()).with_extension("o");
        process::run(Command::new(self.compiler()).args(flags).arg("-c").arg(source).arg("-o").arg(&object))?;
        Ok(object)
    }
}
