//! Godot's own release, fetched and checked.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::{files, paths, process};

const RELEASE: &str = "https://github.com/godotengine/godot-builds/releases/download/4.6.3-stable";

/// The checksums are those in `releases/godot-4.6.3-stable.json`, in the repository of the release.
struct Archive<'a> {
    name: &'a str,
    sha512: &'a str,
}

const WINDOWS: Archive = Archive {
    name: "Godot_v4.6.3-stable_win64.exe.zip",
    sha512: "d44ea7ef5bab754cacd49d581b6062836b2eea12a82e1d183aebfad9cd8c7db2\
             bd82513337bd657d6d2d5c04d46239c0570b029faf1343e81e8a2fa7b85dd83b",
};
const MACOS: Archive = Archive {
    name: "Godot_v4.6.3-stable_macos.universal.zip",
    sha512: "0155bbc8dcf179edab4ef08e3dbbd4480d7434ab1990cb3fb25517d453b1b657\
             87c7fe6dfc8824b15ff25e1fdcec59e8584f765054106894fee00311868c3964",
};
const LINUX_X86_64: Archive = Archive {
    name: "Godot_v4.6.3-stable_linux.x86_64.zip",
    sha512: "a035258da32b77f966a5376f9fa29c30a6adde826a85ba918e1605bd1fc9823e\
             ba7d85f1dd5e748956bd2ba72827c0025ffa11bb82aec91128c407a2e723c99c",
};
const LINUX_ARM64: Archive = Archive {
    name: "Godot_v4.6.3-stable_linux.arm64.zip",
    sha512: "447381de9ccc68aa02f37e279322289f7ddf88ce9b839ed88a97c73e01cdcda4\
             6e026897e5d88722e08491f71b3d74f72dfeb22ec7e3add6fd3e9bfbbdad6751",
};
const TEMPLATES: Archive = Archive {
    name: "Godot_v4.6.3-stable_export_templates.tpz",
    sha512: "da606b61c10157844f8300172df374472665f95015495cb1a7cd132c40ede404\
             faa96cc1016a4b9662db9909ddea69632c4948b2cd11163438dad4808881fb68",
};

pub(super) fn editor() -> Result<PathBuf> {
    let (archive, program) = match (OS, ARCH) {
        ("windows", "x86_64") => (WINDOWS, "Godot_v4.6.3-stable_win64_console.exe"),
        ("macos", _) => (MACOS, "Godot.app/Contents/MacOS/Godot"),
        ("linux", "x86_64") => (LINUX_X86_64, "Godot_v4.6.3-stable_linux.x86_64"),
        ("linux", "aarch64") => (LINUX_ARM64, "Godot_v4.6.3-stable_linux.arm64"),
        _ => bail!("no release of Godot is known for {OS} on {ARCH}"),
    };
    Ok(archive.fetch(RELEASE, &paths::target_dir().join("tools"))?.join(program))
}

/// The folder of export templates, if this release's are the ones for `version`, such as `4.6.3.stable`.
pub(super) fn templates(version: &str) -> Result<Option<PathBuf>> {
    let fetch = || Ok(TEMPLATES.fetch(RELEASE, &paths::target_dir().join("tools"))?.join("templates"));
    (version == "4.6.3.stable").then(fetch).transpose()
}

impl Archive<'_> {
    /// Gives the folder in `parent` that holds its contents. That folder is there whole and checked, or not at all.
    fn fetch(&self, release: &str, parent: &Path) -> Result<PathBuf> {
        let folder = parent.join(self.name).with_extension("unpacked");
        let _one_at_a_time = files::lock(&folder.with_extension("lock"))?;
        if folder.exists() {
            return Ok(folder);
        }
        let (address, scratch) = (format!("{release}/{}", self.name), tempfile::tempdir_in(parent)?);
        let (download, unpacked) = (scratch.path().join(self.name), scratch.path().join("unpacked"));
        process::announce(&format!("Downloading {address}"));
        // macOS and Windows come with curl, and it knows the user's proxy and certificates.
        let mut curl = Command::new(super::program("curl", "curl")?);
        curl.args(["--fail", "--location", "--progress-bar", "--retry", "3", "--output"]).arg(&download).arg(&address);
        process::run(&mut curl).with_context(|| format!("cannot download {address}"))?;

        let mut hash = Sha512::new();
        io::copy(&mut File::open(&download)?, &mut hash)?;
        let found = format!("{:x}", hash.finalize());
        ensure!(found == self.sha512, "{address} is damaged or was replaced: its SHA-512 is {found}");
        ZipArchive::new(File::open(&download)?)?.extract(&unpacked)?;
        fs::rename(unpacked, &folder)?;
        Ok(folder)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};
    use std::thread;

    use tiny_http::{Response, Server};
    use zip::write::SimpleFileOptions;

    use super::*;

    const PROGRAM: &str = "Godot.app/Contents/MacOS/Godot";

    fn zip_of(program: &str) -> Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(PROGRAM, SimpleFileOptions::default().unix_permissions(0o755))?;
        zip.write_all(program.as_bytes())?;
        Ok(zip.finish()?.into_inner())
    }

    #[test]
    fn only_the_right_download_is_unpacked_and_only_once() -> Result<()> {
        let genuine = zip_of("genuine")?;
        let archive = Archive { name: "Godot.zip", sha512: &format!("{:x}", Sha512::digest(&genuine)) };
        let server = Server::http("127.0.0.1:0").map_err(anyhow::Error::from_boxed)?;
        let release = format!("http://{}", server.server_addr());
        let answers = [(404, Vec::new()), (200, zip_of("replaced")?), (200, genuine)];
        let serving = thread::spawn(move || {
            let answer = |(status, body)| server.recv()?.respond(Response::from_data(body).with_status_code(status));
            answers.into_iter().try_for_each(answer)
        });

        let parent = tempfile::tempdir()?;
        let fetch = || archive.fetch(&release, parent.path());
        assert!(fetch().unwrap_err().to_string().starts_with("cannot download"));
        assert!(fetch().unwrap_err().to_string().contains("is damaged or was replaced"));
        assert_eq!(files::below(parent.path())?, [parent.path().join("Godot.lock")]);

        let program = fetch()?.join(PROGRAM);
        assert_eq!(fs::read_to_string(&program)?, "genuine");
        assert!(cfg!(windows) || which::which(&program).is_ok(), "it is not executable");
        serving.join().expect("the server does not panic")?;
        assert_eq!(fetch()?.join(PROGRAM), program);
        Ok(())
    }
}
