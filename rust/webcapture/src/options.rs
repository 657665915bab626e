use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use understudy_figure::Skin;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Given to the setup script, and then put on the figure. The frames keep the one that it wears.
    pub skin: Option<Skin>,
    /// JavaScript to run once the page has loaded, as the body of an async function of `skin` (a data URL) and `slim`.
    pub setup: Option<String>,
    /// None is `$CHROME`, or else Chromium or Chrome on the PATH.
    pub browser: Option<PathBuf>,
    /// For the page to show its scene, and for each step after that.
    pub time_limit: Duration,
    /// Where to give up if the figure neither loops nor stops.
    pub max_ticks: usize,
    /// Turns the browser's sandbox off.
    pub no_sandbox: bool,
    /// Draws WebGL without a GPU. A local page gets that anyway where no GPU can be used.
    pub software_webgl: bool,
    /// Setting it, from any thread, ends the capture and removes all that it has made.
    pub is_cancelled: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            skin: None,
            setup: None,
            browser: None,
            time_limit: Duration::from_secs(30),
            max_ticks: 400,
            no_sandbox: false,
            software_webgl: false,
            is_cancelled: Arc::default(),
        }
    }
}
