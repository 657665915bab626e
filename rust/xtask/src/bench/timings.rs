use std::fmt;

/// Repeated measurements of one thing, in seconds. There is at least one.
pub(super) struct Timings(Vec<f64>);

impl Timings {
    pub(super) fn median(&self) -> f64 {
        self.0[(self.0.len() - 1) / 2].midpoint(self.0[self.0.len() / 2])
    }
}

impl FromIterator<f64> for Timings {
    fn from_iter<I: IntoIterator<Item = f64>>(seconds: I) -> Self {
        let mut sorted = Vec::from_iter(seconds);
        sorted.sort_by(f64::total_cmp);
        Self(sorted)
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:.2} s ({:.2} to {:.2})", self.median(), self.0[0], self.0[self.0.len() - 1])
    }
}
