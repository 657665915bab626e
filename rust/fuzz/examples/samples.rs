//! Writes the fuzzers' first corpus into the folder that is named.

fn main() -> std::io::Result<()> {
    understudy_fuzz::write_samples(std::env::args_os().nth(1).ok_or(std::io::ErrorKind::InvalidInput)?.as_ref())
}
