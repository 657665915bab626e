//! A video's frames: upright, evenly timed and in sRGB, whatever the phone stored.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::JoinHandle;

use serde_json::Value;

/// A playlist that is named like a video must not make ffmpeg open other files, or the network.
const ONLY_A_VIDEO_FILE: [&str; 4] = ["-protocol_whitelist", "file", "-format_whitelist", "mov,mp4,matroska,webm,gif"];
/// A phone's variable rate comes out near one of these, and is taken for it.
const USUAL_RATES: [f64; 6] = [15.0, 24.0, 25.0, 30.0, 50.0, 60.0];
const NEAR_A_RATE: f64 = 0.03;
const HDR_TRANSFERS: [&str; 2] = ["smpte2084", "arib-std-b67"];
const TONE_MAPPING: &str =
    "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,zscale=t=bt709:m=bt709:r=tv";

/// Each message gives the cause and the remedy; callers add the video's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "reading a video needs {0}, which is not on the PATH. Install FFmpeg: `winget install ffmpeg` on Windows, \
         `brew install ffmpeg` on macOS, or your system's ffmpeg package"
    )]
    NoFfmpeg(&'static str),
    #[error("ffmpeg cannot read it: {0}. Check that it plays, and export it again as MP4")]
    Unreadable(String),
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

/// Rows from the top, of red, green and blue bytes.
#[derive(Clone, Debug)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

/// They are decoded as they are asked for. Dropping this stops ffmpeg.
pub struct Frames {
    /// Frames a second, up to 60.
    pub rate: f64,
    /// Seconds, if the file says.
    pub duration: Option<f64>,
    child: Child,
    output: BufReader<ChildStdout>,
    complaints: Option<JoinHandle<String>>,
}

impl Frames {
    /// Larger pictures are shrunk until their longer side is `longest` pixels.
    pub fn open(video: &Path, longest: usize) -> Result<Self, Error> {
        let mut input = OsString::from("file:");
        input.push(std::path::absolute(video)?);
        let mut probe = program("ffprobe")?;
        let facts = probe
            .args(["-select_streams", "V:0", "-show_streams", "-show_format", "-of", "json", "-i"])
            .arg(&input)
            .output()?;
        let (complaint, facts) = (facts.stderr, serde_json::from_slice::<Value>(&facts.stdout).unwrap_or_default());
        let stream = facts["streams"].get(0).ok_or_else(|| unreadable(&String::from_utf8_lossy(&complaint)))?;
        let rate = even_rate(fraction(&stream["avg_frame_rate"]).or(fraction(&stream["r_frame_rate"])).unwrap_or(30.0));

        let shrink = format!("min(1,{longest}/max(iw*sar,ih))");
        let mut filters = format!("fps={rate},scale='2*round(iw*sar*{shrink}/2)':'2*round(ih*{shrink}/2)':flags=area");
        if HDR_TRANSFERS.contains(&stream["color_transfer"].as_str().unwrap_or_default()) {
            filters = format!("{filters},{TONE_MAPPING}");
        }
        let mut decode = program("ffmpeg")?;
        decode.arg("-i").arg(&input).args([
            "-map",
            "0:V:0",
            "-vf",
            &filters,
            "-pix_fmt",
            "rgb24",
            "-c:v",
            "ppm",
            "-f",
            "image2pipe",
            "-",
        ]);
        let mut child = decode.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (output, complaints) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let complaints = std::thread::spawn(move || {
            BufReader::new(complaints).lines().map_while(Result::ok).last().unwrap_or_default()
        });
        let duration = facts["format"]["duration"].as_str().and_then(|seconds| seconds.parse().ok());
        Ok(Self { rate, duration, child, output: BufReader::new(output), complaints: Some(complaints) })
    }

    /// A PPM's header is three lines, with the size in the second.
    fn read_picture(&mut self) -> Option<Picture> {
        let header: Vec<String> = self.output.by_ref().lines().take(3).collect::<Result<_, _>>().ok()?;
        let (width, height) = header.get(1)?.split_once(' ')?;
        let (width, height) = (width.parse().ok()?, height.parse().ok()?);
        let mut pixels = vec![0; 3 * width * height];
        self.output.read_exact(&mut pixels).ok().map(|()| Picture { width, height, pixels })
    }
}

impl Iterator for Frames {
    type Item = Result<Picture, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_picture().map(Ok).or_else(|| {
            let complaint = self.complaints.take()?.join().unwrap_or_default();
            (!self.child.wait().is_ok_and(|status| status.success())).then(|| Err(unreadable(&complaint)))
        })
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn program(name: &'static str) -> Result<Command, Error> {
    let mut command = Command::new(which::which(name).map_err(|_| Error::NoFfmpeg(name))?);
    command.stdin(Stdio::null()).args(["-v", "error"]).args(ONLY_A_VIDEO_FILE);
    Ok(command)
}

fn unreadable(complaint: &str) -> Error {
    let cause = complaint.lines().last().and_then(|line| line.rsplit(": ").next());
    Error::Unreadable(cause.unwrap_or("it has no pictures").trim_end_matches('.').into())
}

fn fraction(text: &Value) -> Option<f64> {
    let (above, below) = text.as_str()?.split_once('/')?;
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|rate| rate.is_normal())
}

fn even_rate(mean: f64) -> f64 {
    let usual = USUAL_RATES.into_iter().find(|usual| (mean / usual - 1.0).abs() < NEAR_A_RATE);
    usual.unwrap_or(mean.round().clamp(1.0, 60.0))
}
