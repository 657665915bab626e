//! Every kind of file, cut short and with bytes changed.

use std::panic::catch_unwind;

use fastrand::Rng;
use understudy_fuzz::Kind;

const TRUNCATIONS: usize = 60;
const CHANGES: usize = 150;
/// What turns one number into a wild one, in text or in binary.
const PATCHES: [&[u8]; 10] = [
    b"0",
    b"-",
    b"9",
    b"e38",
    b"e-38",
    b"99999",
    &[0; 4],
    &[0xff; 4],
    &f32::MAX.to_le_bytes(),
    &f32::NAN.to_le_bytes(),
];

fn changed(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.usize(1..4) {
        let (at, byte) = (random.usize(..bytes.len()), [random.u8(..)]);
        let patch = if random.bool() { &byte } else { PATCHES[random.usize(..PATCHES.len())] };
        bytes[at..].iter_mut().zip(patch).for_each(|(old, new)| *old = *new);
    }
    bytes
}

#[test]
fn damaged_files_are_refused_or_give_a_sane_result() {
    let mut failures = Vec::new();
    for kind in Kind::ALL {
        for sample in kind.samples() {
            assert!(kind.try_out(&sample), "the sound {kind:?} is refused");
            let cut = (0..TRUNCATIONS).map(|step| sample[..sample.len() * step / TRUNCATIONS].to_vec());
            let changes = (0..CHANGES).map(|seed| changed(&sample, &mut Rng::with_seed(seed as u64)));
            let outcomes: Vec<_> = cut.chain(changes).map(|bytes| catch_unwind(|| kind.try_out(&bytes)).ok()).collect();
            assert!(outcomes.contains(&Some(false)), "no damage to a {kind:?} is noticed");
            failures.extend((0..outcomes.len()).filter(|&case| outcomes[case].is_none()).map(|case| (kind, case)));
        }
    }
    assert!(failures.is_empty(), "these cases panic: {failures:?}");
}
