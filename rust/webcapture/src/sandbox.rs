//! How far a page is trusted.

use crate::{Address, Error, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sandbox {
    On,
    /// For root's own page. It cannot load from, or lead to, any other machine.
    OffAndOffline,
    Off,
}

impl Sandbox {
    pub fn choose(address: &Address, options: &Options) -> Result<Self, Error> {
        Self::decide(address, options.no_sandbox, is_linux_root())
    }

    /// On Linux, Chromium does not start as root with its sandbox on.
    fn decide(address: &Address, no_sandbox: bool, is_root: bool) -> Result<Self, Error> {
        match (no_sandbox, is_root) {
            (true, _) => Ok(Self::Off),
            (false, false) => Ok(Self::On),
            (false, true) if address.is_local() => Ok(Self::OffAndOffline),
            (false, true) => Err(Error::NeedsSandbox),
        }
    }

    pub(crate) fn flags(self, address: &Address) -> Vec<String> {
        match self {
            Self::On => Vec::new(),
            Self::Off => vec!["--no-sandbox".into()],
            Self::OffAndOffline => {
                // These rules hold for numeric addresses too, but a proxy would get round them.
                let allowed = ["localhost", "127.0.0.1", "::1"].into_iter().chain(address.host());
                let exceptions: String = allowed.map(|host| format!(", EXCLUDE {host}")).collect();
                let rules = format!("--host-resolver-rules=MAP * ~NOTFOUND{exceptions}");
                vec!["--no-sandbox".into(), "--no-proxy-server".into(), rules]
            }
        }
    }
}

fn is_linux_root() -> bool {
    #[cfg(target_os = "linux")]
    return std::fs::metadata("/proc/self").is_ok_and(|ours| std::os::unix::fs::MetadataExt::uid(&ours) == 0);
    #[cfg(not(target_os = "linux"))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decide(url: &str, no_sandbox: bool, is_root: bool) -> Option<Sandbox> {
        Sandbox::decide(&Address::parse(url).unwrap(), no_sandbox, is_root).ok()
    }

    #[test]
    fn root_needs_the_flag_for_a_remote_page() {
        for url in ["https://a.test/", "http://localhost.a.test/", "http://127.0.0.1@a.test/", "file://a.test/x.html"] {
            assert_eq!(decide(url, false, true), None, "{url}");
            assert_eq!(decide(url, true, true), Some(Sandbox::Off), "{url}");
            assert_eq!(decide(url, false, false), Some(Sandbox::On), "{url}");
        }
        for url in ["HTTP://LocalHost:80/", "http://127.0.0.1:8000/", "http://[::1]/", "file:///x.html"] {
            assert_eq!(decide(url, false, true), Some(Sandbox::OffAndOffline), "{url}");
            assert_eq!(decide(url, false, false), Some(Sandbox::On), "{url}");
        }
    }
}
