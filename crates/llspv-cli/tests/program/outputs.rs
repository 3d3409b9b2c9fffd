//! Where the output goes, and what is left when it cannot go there.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::{Folder, KERNEL, PROGRAM, SPIRV_MAGIC, assert_fails};

impl Folder {
    /// A shell in which `$0` is the program.
    fn shell(&self, script: &str) -> Command {
        let mut shell = self.command("sh", "-ec");
        shell.args([script, PROGRAM]);
        shell
    }

    fn has_draft(&self, inner: &str) -> bool {
        let mut entries = fs::read_dir(self.path(inner)).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with(".llspv"))
    }
}

#[test]
fn a_failure_leaves_the_old_output() {
    let folder = Folder::new();
    folder.write("out", "old");
    folder.fails("bad.ll -o out", 1, "bad.ll:1:8");
    assert_eq!(folder.read("out"), b"old");

    // With no room for the output, writing it fails part of the way through.
    let script = format!("ulimit -f 1; exec {PROGRAM} kernel.ll -S -o out");
    assert_fails(&folder.command("sh", "-c").arg(script).output().unwrap(), 1, "cannot write");
    assert_eq!(folder.read("out"), b"old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3, "a draft was left behind");
}

#[test]
fn links_devices_and_permissions_survive() {
    let folder = Folder::new();
    symlink("target.spv", folder.path("link")).unwrap();
    folder.run("kernel.ll -o link");
    fs::set_permissions(folder.path("target.spv"), Permissions::from_mode(0o640)).unwrap();
    folder.run("kernel.ll -o link");
    assert!(folder.path("link").is_symlink() && folder.read("target.spv").starts_with(SPIRV_MAGIC));
    assert_eq!(fs::metadata(folder.path("target.spv")).unwrap().permissions().mode() & 0o777, 0o640);
    folder.run("kernel.ll -o /dev/null");
    assert!(folder.run("kernel.ll -o /dev/stdout").starts_with(SPIRV_MAGIC));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let output =
        folder.command(PROGRAM, "kernel.ll -o -").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn binary_does_not_go_to_a_terminal() {
    let terminal = File::options().read(true).write(true).open("/dev/ptmx").unwrap();
    let folder = Folder::new();
    assert_fails(
        &folder.command(PROGRAM, "kernel.ll -o -").stdout(terminal).output().unwrap(),
        1,
        "terminal",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_descriptor_is_written_where_it_stands() {
    let folder = Folder::new();
    let expected = [b"before", &folder.run("kernel.ll -o -")[..], b"after"].concat();
    symlink("/dev/stdout", folder.path("link")).unwrap();
    for (path, number) in
        [("/dev/stdout", 1), ("link", 1), ("/dev/stderr", 2), ("/dev/fd/5", 5), ("/proc/self/fd/5", 5)]
    {
        let steps = format!(r#"printf before >&{number}; "$0" kernel.ll -o {path}; printf after >&{number}"#);
        assert!(folder.shell(&format!("exec {number}>out; {steps}")).status().unwrap().success());
        assert_eq!(folder.read("out"), expected, "{path}");
    }
    // The file has no name any more.
    let script = r#"exec 5>gone 6<gone; rm gone; "$0" kernel.ll -o /dev/fd/5; cat <&6"#;
    assert!(folder.shell(script).output().unwrap().stdout.starts_with(SPIRV_MAGIC));
    assert_fails(
        &folder.shell(r#""$0" kernel.ll -o /dev/fd/5 5<kernel.ll"#).output().unwrap(),
        1,
        "cannot write",
    );
    assert_eq!(folder.read("kernel.ll"), KERNEL.as_bytes());
}

#[test]
#[cfg(target_os = "linux")]
fn an_input_without_a_name_goes_to_standard_output() {
    let output = Folder::new().shell(r#""$0" /dev/fd/5 5<kernel.ll"#).output().unwrap();
    assert!(output.stdout.starts_with(SPIRV_MAGIC), "{output:?}");
}

#[test]
fn a_named_pipe_stays_one() {
    let script = r#"mkfifo pipe; ln -s pipe link; cat pipe & "$0" kernel.ll -o link; wait; test -p pipe"#;
    let output = Folder::new().shell(script).output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(SPIRV_MAGIC), "{output:?}");
}

#[test]
fn a_default_name_never_replaces_an_input() {
    let folder = Folder::new();
    folder.write("text.spv", KERNEL);
    symlink(".", folder.path("here")).unwrap();
    symlink("text.spv", folder.path("alias.ll")).unwrap();
    symlink("kernel.ll", folder.path("kernel.spv")).unwrap();
    symlink("text.spv", folder.path("alias.spv")).unwrap();
    fs::create_dir(folder.path("out")).unwrap();
    symlink("../text.spv", folder.path("out/kernel.spv")).unwrap();
    for line in [
        "text.spv",
        "kernel.ll",
        "alias.ll",
        "text.spv --out-dir=.",
        "text.spv --out-dir=here",
        "text.spv --out-dir=new/..",
        "kernel.ll text.spv --out-dir=out",
    ] {
        folder.fails(line, 1, "would replace the input");
        assert_eq!([folder.read("text.spv"), folder.read("kernel.ll")], [KERNEL.as_bytes(); 2], "{line}");
    }
    folder.run("text.spv -o text.spv");
    assert!(folder.read("text.spv").starts_with(SPIRV_MAGIC));
}

#[test]
fn a_writable_file_in_a_read_only_folder_is_written() {
    const NOBODY: u32 = 65534;
    let folder = Folder::new();
    let set_mode = |name, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
    // Permissions do not bind root, and another user may not reach the build folder.
    assert!(folder.shell(r#"cp "$0" llspv"#).status().unwrap().success());
    let is_root = fs::metadata(folder.path("llspv")).unwrap().uid() == 0;
    let run = |script: &str| {
        let mut shell = folder.shell(script);
        if is_root { shell.uid(NOBODY) } else { &mut shell }.output().unwrap()
    };
    folder.write("long", vec![b'x'; 100_000]);
    folder.write("short", "old");
    for (name, mode) in
        [("long", 0o666), ("short", 0o666), ("kernel.ll", 0o444), ("llspv", 0o555), ("", 0o555)]
    {
        set_mode(name, mode);
    }

    assert_fails(&run("ulimit -f 1; exec ./llspv kernel.ll -S -o short"), 1, "cannot write");
    assert_eq!(folder.read("short"), b"old");
    for name in ["long", "short"] {
        assert!(run(&format!("./llspv kernel.ll -o {name}")).status.success());
        assert_eq!(folder.read(name), folder.run("kernel.ll -o -"));
    }
    assert_fails(&run("./llspv kernel.ll -o new"), 1, "cannot write");
    set_mode("", 0o755);
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// The last input is a pipe that stays empty, so only the signal can end the run.
#[test]
fn a_signal_leaves_no_draft() {
    let folder = Folder::new();
    let names: Vec<String> = (0..40).map(|number| format!("{number}.ll")).collect();
    let large =
        format!("target triple = \"spir64\"\n@\"{}\" = addrspace(1) global i8 0", "x".repeat(100_000));
    names.iter().for_each(|name| folder.write(name, &large));
    assert!(folder.shell("mkfifo pipe").status().unwrap().success());
    for signal in [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP] {
        let out = signal.as_str();
        let mut command = folder.command("env", "--default-signal");
        let mut child =
            command.args([PROGRAM, "--jobs=1", "--out-dir", out]).args(&names).arg("pipe").spawn().unwrap();
        while !folder.has_draft(out) && !folder.path(out).join("39.spv").exists() {
            assert_eq!(child.try_wait().unwrap(), None);
        }
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
        assert!(!folder.has_draft(out));
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new();
    assert!(folder.shell("mkfifo pipe").status().unwrap().success());
    let mut child = folder.shell(r#"trap '' HUP; exec "$0" pipe -o out"#).spawn().unwrap();
    // This returns once the program has opened the other end.
    let mut pipe = File::create(folder.path("pipe")).unwrap();
    send(&child, Signal::SIGHUP);
    std::io::copy(&mut KERNEL.as_bytes(), &mut pipe).unwrap();
    drop(pipe);
    assert!(child.wait().unwrap().success() && folder.read("out").starts_with(SPIRV_MAGIC));
}
