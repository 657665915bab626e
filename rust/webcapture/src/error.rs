/// Why a page was not captured. Each message gives the cause and the remedy; callers add the address.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("it is not a web address. Give one that starts with https://, http:// or file://")]
    NotAnAddress,
    #[error("no browser was found. Install Chromium or Chrome, or name one with --browser or $CHROME")]
    NoBrowser,
    #[error("the browser did not start ({0}). Check that it runs, or name another with --browser")]
    Launch(String),
    #[error("the page did not load ({0}). Check the address, or allow more with --time-limit")]
    NotLoaded(String),
    #[error("the page has no canvas. If it shows 3D only after a click, do that in a --setup script")]
    NoCanvas,
    #[error("the page has a canvas, but does not draw it with three.js. Only three.js viewers can be captured")]
    NoThree,
    #[error("the page's three.js shows nothing. Start its viewer in a --setup script")]
    NothingShown,
    #[error(
        "the scene does not fit the cameras. Hide any floor or sky in a --setup script, and keep the figure in place"
    )]
    TooWide,
    #[error("the page shows no skin that could be kept with the frames. Give it with --skin")]
    NoSkin,
    #[error("the setup script failed: {0}")]
    Setup(String),
    #[error("the page stopped working: {0}")]
    Script(String),
    #[error(transparent)]
    Capture(#[from] understudy_emote::Error),
}
