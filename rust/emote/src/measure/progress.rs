//! Reporting progress from many threads.

use std::sync::Mutex;

use crate::Error;

/// Work done, in ticks followed.
pub(super) struct Progress<'a> {
    report: &'a (dyn Fn(f32) -> bool + Sync),
    done: Mutex<f32>,
    total: f32,
}

impl<'a> Progress<'a> {
    pub(super) fn new(report: &'a (dyn Fn(f32) -> bool + Sync), total: f32) -> Self {
        Self { report, done: Mutex::new(0.0), total }
    }

    pub(super) fn advance(&self, work: f32) -> Result<(), Error> {
        let mut done = self.done.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        *done += work;
        if (self.report)((*done / self.total).min(1.0)) { Ok(()) } else { Err(Error::Cancelled) }
    }
}
