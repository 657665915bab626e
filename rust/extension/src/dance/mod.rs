//! Dances: moves on a beat, read from JSON files.

mod library;
mod music;
mod player;
mod routine;
