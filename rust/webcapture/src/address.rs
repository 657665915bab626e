//! A page's address.

use url::{Host, Url};

use crate::Error;

/// It is handed to the browser as it was parsed here, so both agree on its host.
#[derive(Clone, Debug)]
pub struct Address(Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let url = Url::parse(text).ok().filter(|url| ["https", "http", "file"].contains(&url.scheme()));
        url.map(Self).ok_or(Error::NotAnAddress)
    }

    /// Whether the page is on this machine.
    pub(crate) fn is_local(&self) -> bool {
        match self.0.host() {
            None => true,
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
        }
    }

    /// An IPv6 address comes without its brackets.
    pub(crate) fn host(&self) -> Option<&str> {
        self.0.host_str().map(|host| host.trim_matches(['[', ']']))
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}
