//! The solver against the fixtures' known answers: from an FBX file to a clip on the mannequin.

mod body_contacts;
mod body_shape;
mod capture;
mod checks;
mod climbs;
mod contacts;
mod footage;
mod goals;
mod hostile;
mod keys;
mod loops;
mod mapping;
mod odd_rigs;
mod options;
mod pairwise;
mod pose;
mod pose_jobs;
mod rests;
mod root_motion;
mod segments;
mod skin_probe;
mod stage;
mod stages;
mod takes;
mod targets;
mod workshop;
