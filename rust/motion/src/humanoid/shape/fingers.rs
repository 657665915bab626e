//! The fingers of a hand, by their names where those tell, and else by where they lie.

use glam::Vec3;

use super::{Figure, Roles};
use crate::{Evidence, Finger, Role, Side};

/// In arm lengths. A longer chain is a weapon or a sleeve.
const LONGEST_FINGER: f32 = 0.8;
/// More chains than this on a hand are cloth or controls.
const MOST_DIGITS: usize = 8;
/// A metacarpal starts nearer to the wrist than this share of its own length.
const PALM_START: f32 = 0.9;

impl Figure<'_> {
    pub(in crate::humanoid) fn fingers(&self, side: Side, hand: usize) -> Roles {
        let mut digits = self.digits(hand);
        let name = |digit: &[usize]| digit.iter().find_map(|&bone| self.words(bone).finger());
        let named_thumb = digits.iter().position(|digit| name(digit) == Some(Finger::Thumb));
        let thumb = named_thumb.or_else(|| self.odd_one_out(hand, &digits).filter(|&at| name(&digits[at]).is_none()));
        let thumb = thumb.map(|at| digits.remove(at));
        digits.iter_mut().for_each(|digit| self.drop_palm_bone(hand, digit));
        if let Some(thumb) = &thumb {
            // Along the row of knuckles, from the thumb's end.
            let row = digits.iter().map(|digit| self.positions[digit[0]]);
            let (centre, wrist) = (row.sum::<Vec3>() / digits.len() as f32, self.positions[hand]);
            let outwards =
                (centre - self.positions[thumb[1]]).reject_from_normalized((centre - wrist).normalize_or(Vec3::X));
            let place = |digit: &[usize]| self.positions[digit[0]].dot(outwards);
            digits.sort_by(|one, other| place(one).total_cmp(&place(other)));
        }

        let mut free: Vec<Finger> = Finger::ALL[1..].to_vec();
        free.retain(|&finger| digits.iter().all(|digit| name(digit) != Some(finger)));
        let mut free = free.into_iter();
        let unnamed = if thumb.is_some() { Evidence::Shape } else { Evidence::Guess };
        let others = digits.iter().filter_map(|digit| Some((name(digit).or_else(|| free.next())?, digit)));
        let mut roles = Roles::new();
        for (finger, digit) in thumb.iter().map(|digit| (Finger::Thumb, digit)).chain(others) {
            let evidence = if name(digit).is_some() { Evidence::NameAndShape } else { unnamed };
            if !roles.contains_key(&Role::Finger(side, finger, 0)) {
                let joints = (0..3).zip(digit).filter(|(_, bone)| !self.words(**bone).is_helper());
                roles.extend(joints.map(|(at, &bone)| (Role::Finger(side, finger, at), (bone, evidence))));
            }
        }
        roles
    }

    /// The chains below `hand` that do not branch, of two joints or more and of a finger's size.
    fn digits(&self, hand: usize) -> Vec<Vec<usize>> {
        let arm: f32 = self.skeleton.lineage(hand).take(3).map(|bone| self.length(bone)).sum();
        let (mut digits, mut tops) = (Vec::new(), self.children[hand].clone());
        while let Some(top) = tops.pop() {
            let only_child =
                |bone: &usize| Some(*self.children[*bone].first()?).filter(|_| self.children[*bone].len() == 1);
            let chain: Vec<usize> = std::iter::successors(Some(top), only_child).collect();
            let branches = &self.children[chain[chain.len() - 1]];
            if self.words(top).is_helper() {
                continue;
            }
            tops.extend(branches);
            if branches.is_empty()
                && chain.len() >= 2
                && self.reaches[top] > 0.0
                && self.reaches[top] < LONGEST_FINGER * arm
            {
                digits.push(chain);
            }
        }
        if digits.len() > MOST_DIGITS { Vec::new() } else { digits }
    }

    /// The thumb is short, and points away from the others.
    fn odd_one_out(&self, hand: usize, digits: &[Vec<usize>]) -> Option<usize> {
        let from_wrist = |bone: usize| self.positions[bone] - self.positions[hand];
        let along: Vec3 = digits.iter().map(|digit| from_wrist(digit[1])).sum();
        let length = |digit: &[usize]| from_wrist(digit[0]).length() + self.reaches[digit[0]];
        let longest = digits.iter().map(|digit| length(digit)).fold(0.0, f32::max);
        let oddness = |at: &usize| {
            let [base, next] = [0, 1].map(|joint| from_wrist(digits[*at][joint]));
            (next - base).angle_between(along) + next.angle_between(along) - 2.0 * length(&digits[*at]) / longest
        };
        (0..digits.len()).filter(|_| digits.len() > 1).max_by(|one, other| oddness(one).total_cmp(&oddness(other)))
    }

    fn drop_palm_bone(&self, hand: usize, digit: &mut Vec<usize>) {
        if digit.len() > 2
            && self.positions[digit[0]].distance(self.positions[hand]) < PALM_START * self.length(digit[1])
        {
            digit.remove(0);
        }
    }
}
