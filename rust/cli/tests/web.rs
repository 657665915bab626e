//! `understudy emote capture` as a process: what it starts, and what it leaves behind.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tiny_http::Server;

/// The command lines of the processes that name `folder`.
fn processes_using(folder: &Path) -> Vec<String> {
    let lines = fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    let lines = lines.map(|line| String::from_utf8_lossy(&line).replace('\0', " "));
    lines.filter(|line| line.contains(folder.to_str().unwrap())).collect()
}

#[test]
fn the_browser_has_no_port_and_is_gone_with_its_profile_after_ctrl_c() {
    let (server, scratch) = (Server::http("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_understudy"));
    command.args(["emote", "capture", &format!("http://{}/", server.server_addr()), "frames", "--time-limit=300"]);
    command.arg("--browser").arg(xtask::provision::program("chromium", "chromium").unwrap());
    let child = command.current_dir(&scratch).env("TMPDIR", scratch.path()).stderr(Stdio::piped()).spawn().unwrap();

    // The page is never answered, so the capture waits for it.
    let _request = server.recv_timeout(Duration::from_secs(300)).unwrap().expect("the browser asks for the page");
    let running = processes_using(scratch.path()).concat();
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();

    assert!(running.contains("--remote-debugging-pipe") && !running.contains("--remote-debugging-port"), "{running}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("it was cancelled"), "{output:?}");
    assert_eq!(processes_using(scratch.path()), [""; 0]);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}
