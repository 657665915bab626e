use std::fmt;

/// Repeated measurements of one thing, in seconds. There is at least one.
pub(super) struct Timings(Vec<f64>);

impl Timings {
    pub(super) fn median(&self) -> f64 {
        self.0[(self.0.len() - 1) / 2].midpoint(self.0[self.0.len() / 2])
    }

    /// The median and the range, in a unit given by how many of it make a second, and by its symbol.
    pub(super) fn in_unit(&self, (per_second, symbol): (f64, &str)) -> String {
        let [median, least, most] = [self.median(), self.0[0], self.0[self.0.len() - 1]].map(|time| time * per_second);
        format!("{median:.2} {symbol} ({least:.2} to {most:.2})")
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
        formatter.write_str(&self.in_unit((1.0, "s")))
    }
}
