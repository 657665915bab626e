//! The solver against the fixtures' known answers: from an FBX file to a clip on the mannequin.

mod contacts;
mod keys;
mod loops;
mod options;
mod pose;
mod root_motion;
mod stage;
mod takes;
