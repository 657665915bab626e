//! The add-on inside Godot. Each test is a throwaway project, and may run suites from the `tests` folder.

mod emotes;
mod import;
mod runtime;
mod demo;
mod manual;
mod csharp;
