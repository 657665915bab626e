//! Dances: moves on a beat, read from JSON files.

mod library;
mod loan;
mod music;
mod player;
mod routine;
