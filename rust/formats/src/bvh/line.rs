//! The lines of a BVH file, with their numbers for errors.

use crate::{Defect, Error};

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
        let lines = lines.map(|(text, number)| Self { number, text: text.trim_matches(is_padding) });
        lines.filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
    }

    pub(super) fn invalid(self, defect: Defect) -> Error {
        Error::Invalid { format: "BVH", defect: Defect::OnLine { line: self.number, defect: defect.into() } }
    }

    pub(super) fn number(self, word: &str) -> Result<f32, Error> {
        match word.parse::<f32>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ if word.contains(',') => Err(self.invalid(Defect::DecimalComma(word.into()))),
            _ => Err(self.invalid(Defect::NotANumber(word.into()))),
        }
    }
}

/// Old tools end a file with a zero byte, or with Ctrl-Z.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control()
}
