//! Listening to an `AudioStreamPlayer`.

use godot::classes::audio_stream_wav::LoopMode;
use godot::classes::{AudioServer, AudioStream, AudioStreamPlayer, AudioStreamWav, Engine, Time};
use godot::prelude::*;
use understudy_catalog::{Hearing, MusicClock, Repeat};

#[derive(Default)]
pub(super) struct Listener {
    clock: MusicClock,
    /// The engine's microseconds at the last look.
    looked_at: Option<u64>,
    /// Seconds from the mixer to the ear. Some drivers are slow to say, so it is asked for once a dance.
    latency: Option<f64>,
}

impl Listener {
    /// Seconds of the music that have been heard, counting on as it loops. None while it is not playing.
    /// `frame` is the seconds since the last look, by the game's clock.
    pub(super) fn time(&mut self, music: &mut Gd<AudioStreamPlayer>, frame: f64) -> Option<f64> {
        let (audio, now) = (AudioServer::singleton(), Time::singleton().get_ticks_usec());
        let by_the_wall = self.looked_at.replace(now).map_or(0.0, |then| (now - then) as f64 / 1e6);
        let stream = music.get_stream().filter(|_| music.is_playing() && !music.get_stream_paused())?;
        let is_being_filmed = !Engine::singleton().get_write_movie_path().is_empty();
        let (pitch, position) = (f64::from(music.get_pitch_scale()), f64::from(music.get_playback_position()));
        let played = self.clock.hear(Hearing {
            position: position + audio.get_time_since_last_mix() * pitch,
            elapsed: if is_being_filmed { frame } else { by_the_wall } * pitch,
            repeat: if position == 0.0 && stream.get_length() <= 0.0 { Repeat::Untold } else { repeat_of(&stream) },
        });
        Some(played - *self.latency.get_or_insert_with(|| audio.get_output_latency()) * pitch)
    }

    /// For after a pause of the game, in which the wall clock ran on.
    pub(super) fn wake(&mut self) {
        self.looked_at = None;
    }
}

/// A piece that does not loop may still be started again as it ends.
fn repeat_of(stream: &Gd<AudioStream>) -> Repeat {
    let length = stream.get_length();
    if let Ok(wav) = stream.clone().try_cast::<AudioStreamWav>() {
        let [start, end] =
            [wav.get_loop_begin(), wav.get_loop_end()].map(|at| f64::from(at) / f64::from(wav.get_mix_rate()));
        return match wav.get_loop_mode() {
            LoopMode::DISABLED => Repeat::Between { start: 0.0, end: length },
            LoopMode::FORWARD => Repeat::Between { start, end: if end > start { end } else { length } },
            _ => Repeat::Untold,
        };
    }
    // By name, since an engine may be built without Ogg or MP3.
    let number = |name: &str| stream.get(name).try_to_relaxed::<f64>().ok();
    let in_beats = number("beat_count").zip(number("bpm")).map(|(beats, tempo)| 60.0 * beats / tempo);
    match number("loop_offset") {
        Some(start) if stream.get("loop").booleanize() => {
            Repeat::Between { start, end: in_beats.filter(|end| *end > 0.0).map_or(length, |end| end.min(length)) }
        }
        Some(_) => Repeat::Between { start: 0.0, end: length },
        None => Repeat::From { end: length },
    }
}
