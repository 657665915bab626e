//! Holding a player in manual stepping at normal speed, and giving it back as it was.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::AnimationPlayer;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::prelude::*;

use super::routine::LIBRARY;
use crate::engine::Link;

thread_local! {
    /// A player has one holder at a time, so that a second dancer does not take manual stepping for the game's own.
    static LOANS: RefCell<Vec<Weak<Loan>>> = RefCell::default();
}

pub(super) struct Loan {
    player: Link<AnimationPlayer>,
    /// The mode and the speed to restore. None while the player is not held.
    as_it_was: Cell<Option<(AnimationCallbackModeProcess, f32)>>,
}

impl Loan {
    pub(super) fn new(player: Gd<AnimationPlayer>) -> Rc<Self> {
        let loan = Rc::new(Self { player: Link::to(Some(&player)), as_it_was: Cell::new(None) });
        LOANS.with_borrow_mut(|loans| {
            loans.retain(|other| other.strong_count() > 0);
            loans.push(Rc::downgrade(&loan));
        });
        loan.take();
        loan
    }

    pub(super) fn take(&self) {
        let Some(mut player) = self.player() else { return };
        let loans: Vec<Rc<Self>> = LOANS.with_borrow(|loans| loans.iter().filter_map(Weak::upgrade).collect());
        loans.iter().filter(|other| other.player().as_ref() == Some(&player)).for_each(|other| other.give_back());
        self.as_it_was.set(Some((player.get_callback_mode_process(), player.get_speed_scale())));
        player.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        player.set_speed_scale(1.0);
    }

    pub(super) fn give_back(&self) {
        if let Some((mut player, (mode, speed_scale))) = self.player().zip(self.as_it_was.take()) {
            player.set_callback_mode_process(mode);
            player.set_speed_scale(speed_scale);
        }
    }

    pub(super) fn player(&self) -> Option<Gd<AnimationPlayer>> {
        self.player.get()
    }

    /// Whether another dancer has the player, or the game has since played something else.
    pub(super) fn is_recalled(&self) -> bool {
        let is_dancing = |player: Gd<AnimationPlayer>| player.get_current_animation().to_string().starts_with(LIBRARY);
        self.as_it_was.get().is_none() || !self.player().is_some_and(is_dancing)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.give_back();
    }
}
