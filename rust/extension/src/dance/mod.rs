//! Dances: moves on a beat, read from JSON files.

mod file;
mod library;
mod music;
mod performance;
mod player;
mod routine;
