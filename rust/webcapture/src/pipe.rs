//! Starting Chromium with `--remote-debugging-pipe`. Unlike a port, a pipe is closed to other users, and the browser
//! ends by itself when our end of it closes.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// The browser, the pipe for its commands, and the pipe of its replies.
pub(crate) fn spawn(program: &Path, flags: &[OsString], log: Stdio) -> io::Result<(Child, PipeWriter, PipeReader)> {
    let ((their_input, commands), (replies, their_output)) = (io::pipe()?, io::pipe()?);
    let child = with_pipes(program, their_input, their_output, |command| {
        command.arg("--remote-debugging-pipe").args(flags).stderr(log).spawn()
    })?;
    Ok((child, commands, replies))
}

/// Chromium wants the pipes as descriptors 3 and 4. `Command` only sets 0 to 2, so a shell moves them up.
#[cfg(unix)]
fn with_pipes(
    program: &Path,
    input: PipeReader,
    output: PipeWriter,
    spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
) -> io::Result<Child> {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#]).arg(program);
    // In a group of its own Ctrl-C does not reach it, and we can close it in good order.
    spawn(shell.stdin(input).stdout(output).process_group(0))
}

/// Chromium wants to inherit the pipes, and to be told their handles.
#[cfg(windows)]
fn with_pipes(
    program: &Path,
    input: PipeReader,
    output: PipeWriter,
    spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    let handles = [input.as_raw_handle(), output.as_raw_handle()];
    for handle in handles {
        // SAFETY: `input` and `output` keep both handles open until this function returns.
        if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    let pipes = format!("--remote-debugging-io-pipes={},{}", handles[0] as usize, handles[1] as usize);
    spawn(Command::new(program).arg(pipes).stdin(Stdio::null()).stdout(Stdio::null()))
}
