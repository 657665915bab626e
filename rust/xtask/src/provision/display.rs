//! Somewhere to open a window.

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process::ScopedChild;

/// Whether a window would be seen.
pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The user's display or, when there is none, a virtual one that lasts as long as this value.
pub struct Display(Option<VirtualDisplay>);

impl Display {
    pub fn open() -> Result<Self> {
        Ok(Self(if has_display() { None } else { Some(VirtualDisplay::start()?) }))
    }

    /// Makes `command` open its windows here.
    pub fn attach(&self, command: &mut Command) {
        // A private Mesa and the system's size the cache's index differently, and sharing it ends in a bus error.
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        if let Some(display) = &self.0 {
            command.env("DISPLAY", &display.name);
        }
    }
}

/// Xvfb itself, not `xvfb-run`: killing that script at a time limit would orphan the server and its client.
struct VirtualDisplay {
    name: String,
    _server: ScopedChild,
}

impl VirtualDisplay {
    fn start() -> Result<Self> {
        let mut xvfb = Command::new(super::program("Xvfb", "xvfb")?);
        // It picks a free number and prints it once it is ready. The abstract socket alone leaves no file behind.
        xvfb.args("-displayfd 1 -screen 0 1600x900x24 -noreset -nolisten tcp -nolisten unix".split(' '));
        let mut server = ScopedChild::spawn(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()))?;

        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().context("Xvfb has no output")?).read_line(&mut number)?;
        ensure!(!number.trim().is_empty(), "{xvfb:?} ended before it opened a display");
        Ok(Self { name: format!(":{}", number.trim()), _server: server })
    }
}
