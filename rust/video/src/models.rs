//! MediaPipe's models, which users get from their makers.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use understudy_files::{read_limited, write_whole};

use crate::Error;
use crate::network::Network;

/// Names a folder that has the models, at any depth.
pub const MODELS_VARIABLE: &str = "UNDERSTUDY_MODELS";
/// What to ask before [`Models::download`].
pub const DOWNLOAD_NOTICE: &str = "Finding a person in a video needs three of Google's MediaPipe models, under the Apache \
    licence. They come in its package mediapipe 0.10.21, a download of 36 MB from PyPI. No video leaves this machine.";

const WHEEL: &str = "https://files.pythonhosted.org/packages/ad/83/56f760fecdc60de84c529d6c05c9dfc7d972617c6632bd254d5e021e5b16/\
    mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl";
const WHEEL_SIZE: u64 = 35_622_638;
const LARGEST_MODEL: u64 = 16 << 20;

/// Each one's folder in the wheel, its name and its SHA-256. No other bytes are ever parsed.
const FILES: [(&str, &str, &str); 3] = [
    ("pose_detection", "pose_detection.tflite", "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c"),
    ("pose_landmark", "pose_landmark_full.tflite", "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f"),
    ("hand_landmark", "hand_landmark_full.tflite", "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3"),
];

pub struct Models {
    pub(crate) detector: Network,
    pub(crate) pose: Network,
    pub(crate) hand: Network,
}

impl Models {
    /// From the folder that [`MODELS_VARIABLE`] names, or else from an earlier download.
    pub fn load() -> Result<Self, Error> {
        match std::env::var_os(MODELS_VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) => Self::in_folder(folder.as_ref()),
            None => Self::in_folder(&cache()?)
                .map_err(|cause| if let Error::ModelMissing { .. } = cause { Error::NoModels } else { cause }),
        }
    }

    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        let [detector, pose, hand] = FILES.map(|(_, name, checksum)| {
            let named = walkdir::WalkDir::new(folder)
                .follow_links(true)
                .into_iter()
                .flatten()
                .filter(|it| it.file_name() == name);
            let mut contents = named.filter_map(|file| read_limited(file.path(), LARGEST_MODEL).ok());
            contents
                .find(|bytes| sha256(bytes) == checksum)
                .ok_or_else(|| Error::ModelMissing { folder: folder.into(), name })
        });
        Ok(Self {
            detector: Network::new(&detector?, &[0, 1])?,
            // Its third output is a mask of the person, which would take a fifth of the time.
            pose: Network::new(&pose?, &[0, 1, 3, 4])?,
            hand: Network::new(&hand?, &[0, 1, 3])?,
        })
    }

    /// Into the user's cache folder. `progress` hears the share that is done, and gives false to cancel.
    pub fn download(progress: &dyn Fn(f32) -> bool) -> Result<(), Error> {
        Self::download_into(&cache()?, progress)
    }

    pub fn download_into(folder: &Path, progress: &dyn Fn(f32) -> bool) -> Result<(), Error> {
        let minute = Some(std::time::Duration::from_secs(60));
        let agent = ureq::Agent::config_builder().timeout_connect(minute).timeout_recv_response(minute);
        fetch(&agent.timeout_recv_body(minute.map(|it| 30 * it)).build().into(), WHEEL, folder, progress)
    }
}

fn cache() -> Result<PathBuf, Error> {
    dirs::cache_dir().map(|folder| folder.join("understudy/models")).ok_or(Error::NoModels)
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn fetch(agent: &ureq::Agent, url: &str, folder: &Path, progress: &dyn Fn(f32) -> bool) -> Result<(), Error> {
    let failed = |cause: &dyn std::fmt::Display| Error::Download(cause.to_string());
    let mut body = agent.get(url).call().map_err(|it| failed(&it))?.into_body().into_reader().take(WHEEL_SIZE);
    let mut wheel = Vec::new();
    while body.by_ref().take(1 << 18).read_to_end(&mut wheel).map_err(|it| failed(&it))? > 0 {
        progress(wheel.len() as f32 / WHEEL_SIZE as f32).then_some(()).ok_or(Error::Cancelled)?;
    }
    let mut wheel = zip::ZipArchive::new(Cursor::new(wheel)).map_err(|it| failed(&it))?;
    for (module, name, checksum) in FILES {
        let (file, mut bytes) = (wheel.by_name(&format!("mediapipe/modules/{module}/{name}")), Vec::new());
        file.map_err(|it| failed(&it))?.take(LARGEST_MODEL).read_to_end(&mut bytes)?;
        (sha256(&bytes) == checksum).then_some(()).ok_or_else(|| failed(&format!("{name} has the wrong checksum")))?;
        std::fs::create_dir_all(folder)?;
        write_whole(&folder.join(name), &bytes)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_download_with_other_bytes_leaves_nothing_behind() {
        let mut wheel = zip::ZipWriter::new(Cursor::new(Vec::new()));
        wheel
            .start_file(
                "mediapipe/modules/pose_detection/pose_detection.tflite",
                zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
        wheel.write_all(b"another model").unwrap();
        let (wheel, server) = (wheel.finish().unwrap().into_inner(), tiny_http::Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}/wheel", server.server_addr());
        std::thread::spawn(move || {
            server.incoming_requests().for_each(|it| _ = it.respond(tiny_http::Response::from_data(wheel.clone())))
        });

        let (folder, agent) = (tempfile::tempdir().unwrap(), ureq::Agent::config_builder().proxy(None).build().into());
        let refusal = fetch(&agent, &url, folder.path(), &|_| true).unwrap_err().to_string();
        assert!(refusal.contains("wrong checksum"), "{refusal}");
        assert!(matches!(fetch(&agent, &url, folder.path(), &|_| false), Err(Error::Cancelled)));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
