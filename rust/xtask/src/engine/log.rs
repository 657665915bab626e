//! What Godot printed, and what is wrong with it. Godot exits with 0 after most errors, so the log has to be read.

use std::fmt;
use std::ops::Deref;

/// Starts each line that `tests/harness/protocol.gd` prints.
const MARKER: &str = "[harness] ";
const ERROR_PREFIXES: [&str; 4] = ["ERROR:", "SCRIPT ERROR:", "SHADER ERROR:", "USER ERROR:"];
const WARNING_PREFIXES: [&str; 2] = ["WARNING:", "USER WARNING:"];
/// Warnings about the machine that runs the tests, or about when the editor was closed, and not about the project.
const MACHINE_WARNINGS: [&str; 3] =
    ["Started the engine as `root`", "Could not set V-Sync mode", "Scan thread aborted"];

/// Both output streams of one run, in order and without colours. It derefs to `str`.
#[derive(Debug)]
pub struct Log(String);

/// What a run must print, each message at least once.
#[derive(Default)]
pub(crate) struct Expectations {
    pub(super) messages: Vec<(Severity, String)>,
    pub(super) runs_tests: bool,
    /// Parts of messages that it may print or not.
    pub(super) tolerated: Vec<(Severity, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Severity {
    Error,
    Warning,
}

struct Message {
    severity: Severity,
    text: String,
}

/// A stretch of the log: one test, or what lies between two.
#[derive(Default)]
struct Section<'log> {
    test: Option<&'log str>,
    messages: Vec<Message>,
    expected: Vec<(Severity, &'log str)>,
    failures: Vec<&'log str>,
}

impl Log {
    pub(super) fn new(output: &[u8]) -> Self {
        Self(without_load_tokens(&String::from_utf8_lossy(&strip_ansi_escapes::strip(output))))
    }

    /// Each skipped test, with its reason.
    pub fn skips(&self) -> impl Iterator<Item = &str> {
        self.lines().filter_map(marker).filter(|(kind, _)| *kind == "skip").map(|(_, detail)| detail)
    }

    pub(super) fn problems(&self, expected: &Expectations) -> Vec<String> {
        let sections = self.sections();
        let mut problems: Vec<_> = sections.iter().flat_map(|section| section.problems(expected)).collect();
        for (severity, text) in &expected.messages {
            if !sections.iter().flat_map(|section| &section.messages).any(|message| message.matches(*severity, text)) {
                problems.push(never_logged(*severity, text));
            }
        }
        if expected.runs_tests {
            if !self.lines().filter_map(marker).any(|(kind, _)| kind == "finished") {
                problems.push("the tests never reached their end".to_owned());
            } else if sections.iter().all(|section| section.test.is_none()) {
                problems.push("no test ran".to_owned());
            }
        }
        problems
    }

    fn sections(&self) -> Vec<Section<'_>> {
        let lines: Vec<_> = self.lines().collect();
        let mut sections = Vec::new();
        let mut current = Section::default();
        for (index, line) in lines.iter().enumerate() {
            match marker(line) {
                Some(("begin", test)) => {
                    sections.push(current);
                    current = Section { test: Some(test), ..Section::default() };
                }
                Some(("end", _)) => sections.push(std::mem::take(&mut current)),
                Some(("fail", reason)) => current.failures.push(reason),
                Some(("expect-error", text)) => current.expected.push((Severity::Error, text)),
                Some(("expect-warning", text)) => current.expected.push((Severity::Warning, text)),
                Some(_) => {}
                None => current.messages.extend(Message::starting(line, &lines[index + 1..])),
            }
        }
        sections.push(current);
        sections
    }
}

impl Section<'_> {
    fn problems(&self, run: &Expectations) -> Vec<String> {
        let mut problems: Vec<_> = self.failures.iter().map(ToString::to_string).collect();

        // Longest first, so that a vague expectation does not take the message of a precise one.
        let mut expected = self.expected.clone();
        expected.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
        let mut unpaired: Vec<_> = self.messages.iter().collect();
        for &(severity, text) in &expected {
            match unpaired.iter().position(|message| message.matches(severity, text)) {
                Some(index) => drop(unpaired.remove(index)),
                None => problems.push(never_logged(severity, text)),
            }
        }

        for message in unpaired {
            let mut allowed = run.messages.iter().chain(&run.tolerated);
            let is_allowed = allowed.any(|(severity, text)| message.matches(*severity, text))
                || MACHINE_WARNINGS.iter().any(|text| message.matches(Severity::Warning, text));
            if !is_allowed {
                problems.push(format!("unexpected {}", message.text));
            }
        }
        match self.test {
            Some(test) => problems.iter().map(|problem| format!("{test}: {problem}")).collect(),
            None => problems,
        }
    }
}

impl Message {
    /// The message that starts on `line`, if one does. One of several lines runs up to Godot's `at:`.
    fn starting(line: &str, following: &[&str]) -> Option<Self> {
        let severity = severity(line)?;
        let is_location = |line: &str| line.trim_start().starts_with("at: ");
        let end = following.iter().position(|line| is_location(line) || starts_entry(line));
        let end = end.filter(|&end| is_location(following[end]));
        // An editor with a window probes for Vulkan whatever its renderer, and complains where there is no driver.
        if end.is_some_and(|end| following[end].contains("(drivers/vulkan/")) {
            return None;
        }
        Some(Self { severity, text: [&[line], &following[..end.unwrap_or(0)]].concat().join("\n") })
    }

    fn matches(&self, severity: Severity, text: &str) -> bool {
        self.severity == severity && self.text.contains(text)
    }
}

/// On a busy machine, one `load_threaded_request` in fifty leaks the engine's own token. It needs no add-on for that.
/// A verbose log names each leak, so any other still counts.
fn without_load_tokens(log: &str) -> String {
    let is_token =
        |line: &str| line.starts_with("Leaked instance: RefCounted:") && line.ends_with("Reference count: 0");
    let has_token = log.lines().any(is_token);
    let is_excused = |line: &str| is_token(line) || (has_token && line.contains("ObjectDB instances leaked"));
    log.lines().filter(|line| !is_excused(line)).flat_map(|line| [line, "\n"]).collect()
}

/// Panics and leaks count as errors, although Godot calls most leaks warnings.
fn severity(line: &str) -> Option<Severity> {
    let line = line.trim_start();
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let is_warning = starts_with_any(&WARNING_PREFIXES);
    let is_panic = line.contains("panicked at") || line.starts_with("[panic");
    let is_leak = is_warning && line.contains("leaked") || line.starts_with("Leaked instance");
    if starts_with_any(&ERROR_PREFIXES) || is_panic || is_leak {
        Some(Severity::Error)
    } else {
        is_warning.then_some(Severity::Warning)
    }
}

/// A harness line's kind and detail.
fn marker(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix(MARKER).map(|rest| rest.split_once(' ').unwrap_or((rest, "")))
}

fn starts_entry(line: &str) -> bool {
    marker(line).is_some() || severity(line).is_some()
}

fn never_logged(severity: Severity, text: &str) -> String {
    format!("the expected {severity:?} \"{text}\" was never logged")
}

impl Deref for Log {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(log: &str, expected: &Expectations) -> Vec<String> {
        Log::new(log.as_bytes()).problems(expected)
    }

    fn problems_in_test(body: &str) -> Vec<String> {
        let log = format!("[harness] begin test_a\n{body}\n[harness] end\n[harness] finished\n");
        problems(&log, &Expectations { runs_tests: true, ..Expectations::default() })
    }

    #[test]
    fn errors_warnings_panics_and_leaks_are_problems() {
        for line in [
            "ERROR: Failed loading resource",
            "\x1b[1;31mERROR:\x1b[0;91m in colour",
            "SCRIPT ERROR: Invalid call.",
            "WARNING: a track leads nowhere",
            "thread '<unnamed>' (7) panicked at src/lib.rs:1:1:",
            "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
            "WARNING: 1 RID of type \"CanvasItem\" was leaked.",
        ] {
            assert_eq!(problems(line, &Expectations::default()).len(), 1, "{line}");
        }
    }

    #[test]
    fn only_the_engines_load_token_may_leak() {
        let token = "WARNING: ObjectDB instances leaked at exit\nLeaked instance: RefCounted:9 - Reference count: 0";
        assert!(problems(token, &Expectations::default()).is_empty());
        let other = format!("{token}\nLeaked instance: RefCounted:8 - Reference count: 1");
        assert_eq!(problems(&other, &Expectations::default()).len(), 1);
    }

    #[test]
    fn only_the_vulkan_probe_may_fail() {
        let failure =
            |file| problems_in_test(&format!("ERROR: Condition is true.\n   at: initialize ({file}:9)")).len();
        assert_eq!(["drivers/vulkan/context.cpp", "drivers/gles3/context.cpp"].map(failure), [0, 1]);
    }

    #[test]
    fn the_machines_own_warnings_and_chatter_are_not() {
        assert!(problems_in_test("WARNING: Could not set V-Sync mode.\nimporting ERROR: leaked.fbx").is_empty());
    }

    #[test]
    fn a_tolerated_warning_may_be_missing_and_excuses_no_error() {
        let expected = Expectations { tolerated: vec![(Severity::Warning, "odd".into())], ..Expectations::default() };
        assert_eq!(["", "WARNING: odd", "ERROR: odd"].map(|log| problems(log, &expected).len()), [0, 0, 1]);
    }

    #[test]
    fn an_expectation_of_the_run_allows_repeats_but_must_be_met() {
        let expected =
            Expectations { messages: vec![(Severity::Error, "truncated".into())], ..Expectations::default() };
        assert!(problems("ERROR: a is truncated\nERROR: b is truncated", &expected).is_empty());
        assert!(problems("WARNING: a is truncated", &expected).contains(&never_logged(Severity::Error, "truncated")));
    }

    #[test]
    fn an_expectation_of_a_test_takes_exactly_one_message() {
        for (kind, prefix) in [("error", "ERROR"), ("warning", "WARNING")] {
            let logged =
                |times| format!("[harness] expect-{kind} no clip\n{}", format!("{prefix}: no clip\n").repeat(times));
            assert_eq!([0, 1, 2].map(|times| problems_in_test(&logged(times)).len()), [1, 0, 1]);
        }
    }

    #[test]
    fn an_expectation_ends_with_its_test() {
        let next_test = "[harness] end\n[harness] begin test_b";
        assert_eq!(
            problems_in_test(&format!("[harness] expect-error late\n{next_test}\nERROR: late")),
            ["test_a: the expected Error \"late\" was never logged", "test_b: unexpected ERROR: late"]
        );
    }

    #[test]
    fn overlapping_expectations_each_find_their_message() {
        let body = "[harness] expect-error bad\n[harness] expect-error bad rig\nERROR: bad rig\nERROR: bad clip";
        assert!(problems_in_test(body).is_empty());
    }

    #[test]
    fn a_message_runs_up_to_its_location() {
        assert!(problems_in_test("[harness] expect-error remedy\nERROR: cause\nremedy\n   at: f (a.rs:1)").is_empty());
        assert_eq!(problems_in_test("[harness] expect-error remedy\nERROR: cause\nremedy").len(), 2);
    }

    #[test]
    fn a_test_run_must_finish_and_hold_a_test() {
        let expected = Expectations { runs_tests: true, ..Expectations::default() };
        assert_eq!(problems("[harness] begin test_a", &expected), ["the tests never reached their end"]);
        assert_eq!(problems("[harness] finished", &expected), ["no test ran"]);
    }
}
