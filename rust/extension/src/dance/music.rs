//! Telling the time by a piece of music.

use godot::classes::{AudioServer, AudioStreamPlayer};
use godot::prelude::*;

/// Seconds by which the mixer's estimate may wobble. A longer step back is a seek, or the music starting over.
const WOBBLE: f64 = 0.25;

#[derive(Default)]
pub(super) struct MusicClock {
    position: f64,
    /// Seconds in the times that the music has played through.
    laps: f64,
}

impl MusicClock {
    /// Seconds of the music that have been heard, counting on as it loops. None while it is not playing.
    pub(super) fn time(&mut self, music: &mut Gd<AudioStreamPlayer>) -> Option<f64> {
        if !music.is_playing() || music.get_stream_paused() {
            return None;
        }
        let audio = AudioServer::singleton();
        let pitch = f64::from(music.get_pitch_scale());
        let position = f64::from(music.get_playback_position()) + audio.get_time_since_last_mix() * pitch;
        if position < self.position - WOBBLE {
            let length = music.get_stream().map_or(0.0, |stream| stream.get_length());
            let has_looped = length > 0.0 && position + length - self.position < 4.0 * WOBBLE;
            self.laps = if has_looped { self.laps + length } else { 0.0 };
            self.position = position;
        }
        self.position = self.position.max(position);
        Some(self.laps + self.position - audio.get_output_latency() * pitch)
    }
}
