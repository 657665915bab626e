//! Keeping feet and hands where the source has them, although the target's proportions differ.
//!
//! [`Contacts`] notes when the source touches. [`goals`] says where the target's hands and feet must then be, and
//! [`solve`] bends the limbs to get them there.

mod detect;
mod goals;
mod solve;

pub(crate) use detect::Contacts;
pub use detect::{Footfall, Stance};

use crate::motion::Motion;
use crate::{Options, Rig};

pub(crate) fn hold(contacts: &Contacts, target: &Rig, motion: &mut Motion, options: &Options) {
    let mut goals = goals::Goals::default();
    if options.foot_contacts {
        goals.add_feet(contacts, target, motion);
    }
    if options.hand_contacts {
        goals.add_hands(contacts, target, motion);
    }
    solve::reach(&goals, target, motion, contacts.is_cyclic);
}

/// The ranges over which `flags` is true.
fn runs(flags: &[bool]) -> impl Iterator<Item = std::ops::Range<usize>> + '_ {
    let spans = flags.chunk_by(|one, other| one == other).scan(0, |start, chunk| {
        *start += chunk.len();
        Some((*start - chunk.len()..*start, chunk[0]))
    });
    spans.filter(|span| span.1).map(|span| span.0)
}
