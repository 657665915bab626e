//! A page in a browser of its own, with our scripts in it.

use std::ffi::OsStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use headless_chrome::protocol::cdp::Page::AddScriptToEvaluateOnNewDocument;
use headless_chrome::{Browser, LaunchOptions, Tab};
use image::RgbaImage;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use understudy_emote::{Camera, Skin, encode_png};

use crate::{Error, Options};

const SCRIPTS: [&str; 2] = [include_str!("clock.js"), include_str!("viewer.js")];
const DATA_URL: &str = "data:image/png;base64,";
/// Software WebGL, which every machine has, and no traffic but the page's.
const FLAGS: [&str; 4] =
    ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-component-update", "--disable-quic"];

/// Dropping it closes the browser.
pub(crate) struct Page {
    tab: Arc<Tab>,
    _browser: Browser,
}

#[derive(Clone, Copy, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "snake_case")]
enum State {
    Loading,
    NoCanvas,
    NoThree,
    NothingShown,
    Ready,
}

impl Page {
    /// Loads the page, runs the setup script, waits for a scene and stops the clock.
    pub(crate) fn open(url: &str, options: &Options) -> Result<Self, Error> {
        if !["https://", "http://", "file://"].iter().any(|scheme| url.to_lowercase().starts_with(scheme)) {
            return Err(Error::NotAnAddress);
        }
        let page = Self::launch(options)?;
        let deadline = Instant::now() + options.time_limit;
        page.tab.navigate_to(url).map_err(|error| Error::NotLoaded(explain(error)))?;
        page.wait_for(State::NoCanvas, deadline)?;
        if let Some(script) = &options.setup {
            let skin = options.skin.clone().unwrap_or_else(Skin::builtin);
            let (png, is_slim) = (BASE64_STANDARD.encode(encode_png(skin.image())), skin.is_slim());
            let setup = format!("async (skin = '{DATA_URL}{png}', slim = {is_slim}) => {{{script}\n}}");
            page.evaluate::<bool>(&format!("await __understudyViewer.setUp({setup})")).map_err(Error::Setup)?;
        }
        page.wait_for(State::Ready, deadline)?;
        page.call::<bool>("await __understudyClock.hold()")?;
        Ok(page)
    }

    fn launch(options: &Options) -> Result<Self, Error> {
        let path = options.browser.clone().or_else(|| headless_chrome::browser::default_executable().ok());
        let failed = |error| Error::Launch(explain(error));
        let browser = Browser::new(LaunchOptions {
            path: Some(path.ok_or(Error::NoBrowser)?),
            // Chromium does not start as root with its sandbox on.
            sandbox: !is_root(),
            ignore_certificate_errors: false,
            idle_browser_timeout: options.time_limit,
            args: FLAGS.map(OsStr::new).to_vec(),
            ..LaunchOptions::default()
        });
        let browser = browser.map_err(failed)?;
        let tab = browser.new_tab().map_err(failed)?;
        for script in SCRIPTS {
            let (source, world_name, include_command_line_api, run_immediately) = (script.into(), None, None, None);
            tab.call_method(AddScriptToEvaluateOnNewDocument {
                source,
                world_name,
                include_command_line_api,
                run_immediately,
            })
            .map_err(failed)?;
        }
        Ok(Self { tab, _browser: browser })
    }

    fn wait_for(&self, wanted: State, deadline: Instant) -> Result<(), Error> {
        loop {
            // A page that is moving to another address cannot answer for a moment.
            let state = self.evaluate("__understudyViewer.state()").unwrap_or(State::Loading);
            match state {
                _ if state >= wanted => return Ok(()),
                _ if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(100)),
                State::Loading => return Err(Error::NotLoaded(TOO_SLOW.into())),
                State::NoCanvas => return Err(Error::NoCanvas),
                State::NoThree => return Err(Error::NoThree),
                State::NothingShown | State::Ready => return Err(Error::NothingShown),
            }
        }
    }

    /// Moves the page's clock on by one tick.
    pub(crate) fn step(&self) -> Result<(), Error> {
        self.call::<bool>("await __understudyClock.tick()").map(drop)
    }

    /// Where the page's own camera is, and its near distance.
    pub(crate) fn eye(&self) -> Result<(Vec3, f32), Error> {
        self.call("__understudyViewer.eye()")
    }

    /// The scene as it is now, on a transparent background.
    pub(crate) fn shoot(&self, cameras: &[Camera], size: u32) -> Result<Vec<RgbaImage>, Error> {
        let cameras: Vec<_> = cameras.iter().map(|it| [it.world_to_camera.inverse(), it.projection]).collect();
        let urls: Vec<String> = self.call(&format!("__understudyViewer.shoot({}, {size})", json!(cameras)))?;
        let frames = urls.iter().map(|url| decode(url).filter(|frame| frame.dimensions() == (size, size)));
        frames.collect::<Option<_>>().ok_or_else(|| Error::Script("its canvas gave no picture".into()))
    }

    /// The texture that the figure wears.
    pub(crate) fn skin(&self) -> Result<Skin, Error> {
        let url: Option<String> = self.call("__understudyViewer.skin()")?;
        url.and_then(|url| Skin::from_image(decode(&url)?).ok()).ok_or(Error::NoSkin)
    }

    fn call<T: DeserializeOwned>(&self, expression: &str) -> Result<T, Error> {
        self.evaluate(expression).map_err(Error::Script)
    }

    fn evaluate<T: DeserializeOwned>(&self, expression: &str) -> Result<T, String> {
        let outcome =
            self.tab.evaluate(&format!("(async () => JSON.stringify(({expression})))()"), true).map_err(explain)?;
        let value = outcome.value.as_ref().and_then(|text| serde_json::from_str(text.as_str()?).ok());
        // Anything else was thrown.
        let thrown = outcome.description.or(outcome.value.map(|value| value.to_string())).unwrap_or_default();
        value.ok_or_else(|| thrown.lines().next().unwrap_or("it gave no answer").to_owned())
    }
}

const TOO_SLOW: &str = "it ran past the time limit";

fn explain(error: anyhow::Error) -> String {
    let is_late =
        error.is::<headless_chrome::util::Timeout>() || error.is::<headless_chrome::browser::ConnectionClosed>();
    if is_late { TOO_SLOW.into() } else { error.to_string() }
}

fn decode(url: &str) -> Option<RgbaImage> {
    let bytes = BASE64_STANDARD.decode(url.strip_prefix(DATA_URL)?).ok()?;
    Some(image::load_from_memory(&bytes).ok()?.into_rgba8())
}

fn is_root() -> bool {
    #[cfg(unix)]
    return tempfile::tempfile()
        .and_then(|ours| ours.metadata())
        .is_ok_and(|it| std::os::unix::fs::MetadataExt::uid(&it) == 0);
    #[cfg(not(unix))]
    false
}
