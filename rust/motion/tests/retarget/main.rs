//! The solver against the fixtures' known answers: from an FBX file to a clip on the mannequin.

mod capture;
mod contacts;
mod mapping;
mod rests;
mod targets;
mod workshop;
mod keys;
mod loops;
mod options;
mod pose;
mod root_motion;
mod stage;
mod takes;
