//! Reading and writing files: ours always, and other people's where `UNDERSTUDY_SHARED` names them.

mod capture;
mod corpus;
mod document;
mod faces;
mod fbx;
mod odd_capture;
mod odd_fbx;
mod odd_gltf;
mod pack;
mod validity;
