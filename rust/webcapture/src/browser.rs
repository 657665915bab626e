//! A headless Chromium of our own, and the little of the DevTools protocol that drives it.
//!
//! Each message is JSON, ended by a zero byte. A reply has the `id` of its command; events have none.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, PipeWriter, Write};
use std::path::PathBuf;
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Error, Failure, Options, pipe};

/// Names on the PATH, and where macOS and Windows install.
const PROGRAMS: &[&str] = &[
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "chrome",
    "microsoft-edge",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];
const FLAGS: &[&str] = &[
    "--headless",
    "--enable-automation",
    "--mute-audio",
    "--force-color-profile=srgb",
    // No questions, and no use of the user's keychain.
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    // No traffic but the page's.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-quic",
    "--disable-sync",
    // A page that nobody sees must still run at full speed.
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    // A container's shared memory is too small for the frames.
    "--disable-dev-shm-usage",
];
const LOG: &str = "understudy.log";
/// How often a wait looks for a cancellation, or for the browser's end.
const POLL: Duration = Duration::from_millis(50);
/// A cold start can take longer than a page is given.
const STARTING_TIME: Duration = Duration::from_secs(60);
/// What the browser gets to close by itself, which also removes its temporary files.
const CLOSING_TIME: Duration = Duration::from_secs(5);

/// Dropping it ends the browser, and removes its profile.
pub(crate) struct Browser {
    process: Child,
    /// None once it is closing.
    commands: Option<PipeWriter>,
    messages: Receiver<Value>,
    last_id: Cell<u64>,
    /// Of our tab. Until there is one, commands go to the browser itself.
    session: Option<Value>,
    /// For each call.
    pub time_limit: Duration,
    is_cancelled: Arc<AtomicBool>,
    profile: TempDir,
}

impl Browser {
    /// Starts it with one blank tab.
    pub(crate) fn launch(options: &Options, more_flags: &[String]) -> Result<Self, Error> {
        let chosen = options.browser.clone().or_else(|| std::env::var_os("CHROME").map(PathBuf::from));
        let program = match chosen.filter(|program| !program.as_os_str().is_empty()) {
            Some(program) => which::which(program).ok(),
            None => PROGRAMS.iter().find_map(|program| which::which(program).ok()),
        };
        let spawned = Self::spawn(program.ok_or(Error::NoBrowser)?, options, more_flags);
        let mut browser = spawned.map_err(|error| Error::Launch(error.into()))?;
        match browser.open_tab() {
            Ok(()) => Ok(browser),
            Err(Failure::Ended) => Err(Error::Launch(browser.last_logged().map_or(Failure::Ended, Failure::Reported))),
            Err(failure) => Err(Failure::during(Error::Launch)(failure)),
        }
    }

    fn spawn(program: PathBuf, options: &Options, more_flags: &[String]) -> std::io::Result<Self> {
        let profile = TempDir::with_prefix("understudy-browser-")?;
        let mut profile_flag = OsString::from("--user-data-dir=");
        profile_flag.push(profile.path());
        let flags = FLAGS.iter().map(OsString::from).chain(more_flags.iter().map(OsString::from));
        let flags: Vec<OsString> = flags.chain([profile_flag, "about:blank".into()]).collect();
        let (process, commands, replies) =
            pipe::spawn(&program, &flags, File::create(profile.path().join(LOG))?.into())?;

        // Reading a pipe has no time limit, and reading a channel has.
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let texts = BufReader::new(replies).split(0).map_while(Result::ok);
            texts.filter_map(|text| serde_json::from_slice(&text).ok()).try_for_each(|message| sender.send(message))
        });
        Ok(Self {
            process,
            commands: Some(commands),
            messages,
            last_id: Cell::new(0),
            session: None,
            time_limit: STARTING_TIME,
            is_cancelled: options.is_cancelled.clone(),
            profile,
        })
    }

    fn open_tab(&mut self) -> Result<(), Failure> {
        let tab = self.call("Target.createTarget", json!({"url": "about:blank"}))?;
        let mut attached = self.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}))?;
        self.session = Some(attached["sessionId"].take());
        self.call("Page.enable", json!({})).map(drop)
    }

    /// Sends a command, and waits for its result.
    pub(crate) fn call(&self, method: &str, params: Value) -> Result<Value, Failure> {
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let mut command = json!({"id": id, "method": method, "params": params});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        let mut commands = self.commands.as_ref().ok_or(Failure::Ended)?;
        commands.write_all(format!("{command}\0").as_bytes()).map_err(|_| Failure::Ended)?;

        let deadline = Instant::now() + self.time_limit;
        loop {
            match self.messages.recv_timeout(POLL) {
                _ if self.is_cancelled.load(Relaxed) => return Err(Failure::Cancelled),
                Ok(mut reply) if reply["id"] == id => {
                    let refusal = reply["error"]["message"].as_str().map(|message| Failure::Reported(message.into()));
                    return refusal.map_or_else(|| Ok(reply["result"].take()), Err);
                }
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::Ended),
                _ if Instant::now() > deadline => return Err(Failure::TooSlow),
                _ => {}
            }
        }
    }

    /// The line of its log that says why it ended.
    fn last_logged(&self) -> Option<String> {
        let log = fs::read_to_string(self.profile.path().join(LOG)).ok()?;
        log.lines().find(|line| line.contains("FATAL")).or(log.trim().lines().last()).map(str::to_owned)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.commands = None;
        let deadline = Instant::now() + CLOSING_TIME;
        while matches!(self.process.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
