//! Whatever goes wrong, a command leaves the user's files as they were, and none of its own.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::harness::*;

/// A line of the shell, in which `$0` is the program.
fn shell(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_sloshbox")]).current_dir(folder.path(""));
    command
}

fn send(signal: &str, child: &Child) {
    let line = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

/// Returns once the command has begun to write.
fn started(mut command: Command) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

#[test]
fn a_table_sent_to_a_stream_is_added_to_the_log_behind_it() {
    let folder = Folder::with("");
    let table = folder.run("run scene.toml --seconds 0 --totals -");
    std::os::unix::fs::symlink("/dev/stdout", folder.path("link")).unwrap();
    for (path, descriptor) in
        [("/dev/stdout", 1), ("link", 1), ("/proc/self/fd/1", 1), ("/dev/fd/3", 3)]
    {
        folder.write("log", "old\n");
        let line = format!("\"$0\" run scene.toml --seconds 0 --totals {path} {descriptor}>>log");
        assert!(shell(&folder, &line).output().unwrap().status.success());
        assert_eq!(folder.read("log"), format!("old\n{table}"), "{path}");
    }
    let line =
        "{ echo before; \"$0\" run scene.toml --seconds 0 --totals /dev/stdout; echo after; } >log";
    shell(&folder, line).output().unwrap();
    assert_eq!(folder.read("log"), format!("before\n{table}after\n"));
}

#[test]
fn no_file_is_replaced_unless_all_can_be_written() {
    let folder = Folder::with("");
    folder.write("a.csv", "old");
    for line in [
        "run scene.toml --totals a.csv --save /dev/full",
        "run scene.toml --bodies a.csv --totals /dev/full",
        "run scene.toml --save a.csv --measure t >/dev/full",
        "sweep scene.toml --vary world.drag=0:1:2 --bodies a.csv --totals /dev/full",
        "sweep scene.toml --vary world.drag=0:1:2 --totals a.csv --measure t >/dev/full",
    ] {
        let outcome = shell(&folder, &format!("\"$0\" {line} --seconds 0.1")).output().unwrap();
        assert_eq!((outcome.status.code(), &*folder.read("a.csv")), (Some(1), "old"), "{line}");
        assert_eq!(folder.files(), ["a.csv", "scene.toml"]);
    }
}

#[test]
fn a_command_that_is_told_to_stop_leaves_the_old_files_and_nothing_else() {
    let folder = Folder::with("");
    folder.write("totals.csv", "old");
    let flags = "--seconds 1e5 --every 0.1 --totals totals.csv --bodies - --save new.toml";
    for (signal, status) in
        [("INT", (Some(1), None)), ("TERM", (None, Some(15))), ("HUP", (None, Some(1)))]
    {
        // The tests themselves may be run with hangups ignored.
        let line = format!("exec env --default-signal \"$0\" run gas --lang en {flags}");
        let mut child = started(shell(&folder, &line));
        send(signal, &child);
        // Nobody reads its table, so it must stop in the middle of a write.
        let (ended, mut said) = (child.wait().unwrap(), String::new());
        child.stderr.unwrap().read_to_string(&mut said).unwrap();
        assert!(
            (ended.code(), ended.signal()) == status && said.contains("no file was written"),
            "{signal}: {said}"
        );
        assert_eq!(folder.files(), ["scene.toml", "totals.csv"]);
        assert_eq!(folder.read("totals.csv"), "old");
    }
}

#[test]
fn under_nohup_a_run_outlives_its_terminal() {
    let folder = Folder::with("");
    let child = started(shell(
        &folder,
        "exec nohup \"$0\" run gas --seconds 2 --every 0.1 --bodies - --save end.toml",
    ));
    send("HUP", &child);
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(folder.files(), ["end.toml", "scene.toml"]);
}
