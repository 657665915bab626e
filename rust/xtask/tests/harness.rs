//! The harness must fail when it should: every other engine test rests on that.

use std::time::Duration;

use anyhow::Result;
use xtask::{Log, Project};

const SUITE: &str = "suite.gd";

/// Uses every part of a suite's interface.
const PASSING: &str = r#"
var node: Node
func test_checks():
    check(true, "true")
    check_eq(PackedStringArray(["a"]), ["a"])
    check_eq(&"a", "a")
    check_near(1.0, 1.05, 0.1)
    check_near(Vector3.UP, Vector3(0, 1.00001, 0))
    check_near(Quaternion.IDENTITY, -Quaternion.IDENTITY)
func test_adds_a_node():
    node = add(Node.new())
    await get_tree().process_frame
    check(node.is_inside_tree(), "in the tree")
func test_has_freed_it():
    check(not is_instance_valid(node), "freed")
func test_expects():
    expect_error("on purpose")
    push_error("broken on purpose")
    expect_warning("careful")
    push_warning("be careful")
func test_skips():
    skip("not today")
"#;

fn project_with(tests: &str) -> Result<Project> {
    let project = Project::without_addon()?;
    project.write(SUITE, format!("@tool\nextends \"res://tests/harness/suite.gd\"\n{tests}\n"))?;
    Ok(project)
}

fn run(tests: &str) -> Result<Log> {
    project_with(tests)?.run_tests(SUITE)
}

/// Looks only at the list of problems, since the log below it repeats much of the script.
#[track_caller]
fn assert_fails<T>(result: Result<T>, problems: &[&str]) {
    let report = result.err().expect("the run should fail").to_string();
    let (listed, _log) = report.split_once("\nLog of ").expect(&report);
    for problem in problems {
        assert!(listed.contains(problem), "\"{problem}\" is not among the problems in:\n{report}");
    }
}

#[track_caller]
fn assert_passed(log: &Log) {
    assert_eq!(log.skips().collect::<Vec<_>>(), ["test_skips: not today"], "{log}");
}

#[test]
fn a_suite_passes_as_a_game_and_once_exported() -> Result<()> {
    let mut project = project_with(PASSING)?;
    assert_passed(&project.run_tests(SUITE)?);
    assert_passed(&project.export()?.run_tests(SUITE)?);
    Ok(())
}

#[test]
fn editor_suites_start_after_the_first_import() -> Result<()> {
    let mut project = project_with(&format!(
        "{PASSING}func test_imported():\n    check(Engine.is_editor_hint() and load('res://a.svg') is Texture2D, 'a')"
    ))?;
    project.write("a.svg", r#"<svg width="4" height="4"><rect width="4" height="4"/></svg>"#)?;
    assert_passed(&project.run_editor_tests(SUITE)?);
    project.fresh_clone()?;
    assert!(!project.path(".godot").exists());
    assert_passed(&project.run_windowed_editor_tests(SUITE)?);
    Ok(())
}

#[test]
fn failed_and_missing_checks_fail() {
    let tests = "func test_a(): check(false, 'no luck')
func test_b(): check_eq(1, '1')
func test_c(): check_near(NAN, 0.0)
func test_d(): check_near(Vector3.UP, Vector3.DOWN)
func test_e(): pass
func test_f(): expect_error('silence')";
    let problems = ["suite.gd:3: no luck", "test_b: ", "test_c: ", "test_d: ", "test_e: made no check", "\"silence\""];
    assert_fails(run(tests), &problems);
}

#[test]
fn a_script_error_fails() {
    assert_fails(run("func test_a():\n    check(true, '')\n    [].front().fly()"), &["SCRIPT ERROR"]);
}

#[test]
fn a_warning_fails() {
    assert_fails(run("func test_a():\n    check(true, '')\n    push_warning('odd')"), &["unexpected WARNING: odd"]);
}

#[test]
fn a_suite_that_does_not_compile_fails() {
    assert_fails(run("func test_a(:"), &["Parse Error", "no test ran"]);
}

#[test]
fn a_leak_fails() {
    assert_fails(run("func test_a(): check(Node.new() != null, '')"), &["leaked"]);
}

#[test]
fn an_early_quit_fails() {
    let tests =
        "func test_a():\n    check(true, '')\n    get_tree().quit()\n    await get_tree().create_timer(9).timeout";
    assert_fails(run(tests), &["never reached their end"]);
}

#[test]
fn a_hang_is_killed() -> Result<()> {
    let mut project = project_with("func test_a(): await renamed")?;
    assert_fails(project.time_limit(Duration::from_secs(2)).run_tests(SUITE), &["time limit"]);
    Ok(())
}

#[test]
fn scripts_get_settings_and_arguments_and_may_expect_an_error_once() -> Result<()> {
    let mut project = Project::without_addon()?;
    let script = "extends SceneTree
func _init():
    print(var_to_str(ProjectSettings.get_setting('a/b/c')))
    push_error('oops')
    quit(int(OS.get_cmdline_user_args()[0]))";
    project.write("script.gd", script)?;
    project.set_setting("a/b/c", "overridden")?;
    project.set_setting("a/b/c", ["x", "y"])?;
    let log = project.expect_error("oops").run_script("script.gd", &["0"])?;
    assert!(log.contains(r#"PackedStringArray("x", "y")"#), "{log}");
    assert_fails(project.run_script("script.gd", &["3"]), &["oops", "ended with"]);
    Ok(())
}

#[test]
fn an_untyped_declaration_fails_the_type_check_even_in_an_addon() -> Result<()> {
    let mut project = Project::without_addon()?;
    project.write("typed.gd", "extends Node\nvar speed := 1.0\n")?;
    project.write("addons/a/untyped.gd", "extends Node\nvar speed = 1.0\n")?;
    project.check_types(&["typed.gd"])?;
    assert_fails(project.check_types(&["addons/a/untyped.gd"]), &["no static type"]);
    Ok(())
}
