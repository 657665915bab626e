//! Which skin a user means.

use std::path::PathBuf;

use understudy_figure::Skin;

use crate::mojang::Mojang;
use crate::{Error, read_skin};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SkinChoice {
    Builtin,
    File(PathBuf),
    /// A Minecraft username.
    Player(String),
}

impl SkinChoice {
    /// A word is a username only if it is not `builtin` and names no file, with or without `.png`.
    /// `to_path` says where a file of a given name would be.
    pub fn parse(text: &str, to_path: impl Fn(&str) -> PathBuf) -> Self {
        let text = text.trim();
        let is_a_username = (1..=16).contains(&text.len())
            && text.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_');
        match [to_path(text), to_path(&format!("{text}.png"))].into_iter().find(|path| path.is_file()) {
            _ if text.eq_ignore_ascii_case("builtin") => Self::Builtin,
            Some(file) => Self::File(file),
            None if is_a_username => Self::Player(text.into()),
            None => Self::File(to_path(text)),
        }
    }

    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }

    /// The username that [`Self::load`] will send to Mojang, for the caller to announce. None if its skin is cached.
    pub fn player_to_fetch(&self) -> Option<&str> {
        match self {
            Self::Player(name) if Mojang::real().fresh_copy(name).is_none() => Some(name),
            _ => None,
        }
    }

    pub fn load(&self) -> Result<Skin, Error> {
        match self {
            Self::Builtin => Ok(Skin::builtin()),
            Self::File(path) => read_skin(path),
            Self::Player(name) => Mojang::real().skin_of(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presets_and_files_come_before_usernames() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for name in ["steve", "alex.png"] {
            std::fs::write(at(name), "").unwrap();
        }
        for (text, meant) in [
            (" Builtin", SkinChoice::Builtin),
            ("steve", SkinChoice::File(at("steve"))),
            ("alex", SkinChoice::File(at("alex.png"))),
            ("gone.png", SkinChoice::File(at("gone.png"))),
            ("a?b", SkinChoice::File(at("a?b"))),
            ("Some_One", SkinChoice::Player("Some_One".into())),
        ] {
            assert_eq!(SkinChoice::parse(text, at), meant);
        }
    }
}
