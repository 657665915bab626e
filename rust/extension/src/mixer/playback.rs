//! Stopping an `AnimationPlayer` for a moment, so that nobody notices.

use godot::classes::animation::LoopMode;
use godot::classes::{AnimationMixer, AnimationPlayer};
use godot::prelude::*;
use understudy_locomotion::time_in_step_with;

use crate::engine::animation::info_of;

/// All that can be read of what a player is doing. A fade cannot.
pub(crate) struct Playback {
    player: Gd<AnimationPlayer>,
    clip: StringName,
    position: f64,
    /// The clip's own, without the player's. None while it is paused, or has ended.
    speed: Option<f32>,
    section: Option<(f64, f64)>,
    queue: Array<StringName>,
    /// Whether it steps itself in idle frames and in physics frames. A dance has both turned off.
    processing: (bool, bool),
}

impl Playback {
    /// Leaves the pose as it is. None if the mixer has no current clip to lose.
    pub(crate) fn interrupt(mixer: &Gd<AnimationMixer>) -> Option<Self> {
        let mut player = with_current_clip(mixer)?;
        let playback = Self {
            clip: player.get_assigned_animation(),
            position: player.get_current_animation_position(),
            speed: player.is_playing().then(|| clip_speed(&mut player)),
            section: player.has_section().then(|| (player.get_section_start_time(), player.get_section_end_time())),
            queue: player.get_queue(),
            processing: (player.is_processing_internal(), player.is_physics_processing_internal()),
            player: player.clone(),
        };
        player.stop_ex().keep_state(true).done();
        Some(playback)
    }

    /// Does nothing if the clip is gone.
    pub(crate) fn resume(self) {
        let Self { mut player, clip, position, speed, section, queue, processing } = self;
        if !player.is_instance_valid() || !player.has_animation(&clip) {
            return;
        }
        // A seek after `play` would first run the keys at the clip's start.
        player.seek(position);
        let (start, end) = section.unwrap_or((-1.0, -1.0));
        let Some(speed) = speed else {
            if player.is_animation_active() {
                player.set_section_ex().start_time(start).end_time(end).done();
            }
            return;
        };
        let play = player.play_section_ex().name(&clip).start_time(start).end_time(end);
        play.custom_blend(0.0).custom_speed(speed).from_end(speed < 0.0).done();
        if player.is_active() {
            // The first step after `play` stands still, which would cost the clip a frame.
            player.advance(0.0);
        }
        player.clear_queue();
        for next in queue.iter_shared() {
            if player.has_animation(&next) {
                player.queue(&next);
            }
        }
        player.set_process_internal(processing.0);
        player.set_physics_process_internal(processing.1);
    }
}

/// The mixer as a player, if it points at a clip: playing, paused or at its end.
pub(super) fn with_current_clip(mixer: &Gd<AnimationMixer>) -> Option<Gd<AnimationPlayer>> {
    mixer.clone().try_cast::<AnimationPlayer>().ok().filter(|player| player.is_animation_active())
}

/// Where in the `next` clip the feet are as they are now, if the player goes from one gait to another.
pub(crate) fn time_in_step(player: &Gd<AnimationPlayer>, next: &StringName) -> Option<f64> {
    let current = Some(player.get_assigned_animation()).filter(|current| player.is_playing() && current != next)?;
    let measured = |name: &StringName| {
        let animation = player.has_animation(name).then(|| player.get_animation(name))??;
        Some((info_of(&animation)?, animation.get_length())).filter(|_| animation.get_loop_mode() == LoopMode::LINEAR)
    };
    let (from, to) = (measured(&current)?, measured(next)?);
    time_in_step_with((&from.0, from.1), player.get_current_animation_position() as f32, (&to.0, to.1)).map(f64::from)
}

pub(super) fn clip_speed(player: &mut Gd<AnimationPlayer>) -> f32 {
    at_normal_speed(player, |player| player.get_playing_speed())
}

/// Sets the player's `speed_scale` aside, which is the game's, and is saved with a scene.
pub(crate) fn at_normal_speed<T>(
    player: &mut Gd<AnimationPlayer>,
    work: impl FnOnce(&mut Gd<AnimationPlayer>) -> T,
) -> T {
    let scale = player.get_speed_scale();
    player.set_speed_scale(1.0);
    let outcome = work(player);
    if player.is_instance_valid() && player.get_speed_scale() == 1.0 {
        player.set_speed_scale(scale);
    }
    outcome
}
