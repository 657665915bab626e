//! Reading and writing files: ours always, and other people's where `UNDERSTUDY_SHARED` names them.

mod capture;
mod corpus;
mod fbx;
mod pack;
