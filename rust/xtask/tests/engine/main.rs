//! The add-on inside Godot. Each test is a throwaway project, and may run suites from the `tests` folder.

mod csharp;
mod demo;
mod emotes;
mod import;
mod manual;
mod package;
mod runtime;
