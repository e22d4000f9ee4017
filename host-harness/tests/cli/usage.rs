//! What every subcommand has in common.

use std::process::{Command, Stdio};

use crate::{cellcity, stdout};

#[test]
fn every_help_page_shows_an_example_and_no_colour_in_a_pipe() {
    let help = stdout(&mut cellcity(&["--help"]));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"sweep"), "{help}");
    for name in names.into_iter().filter(|name| *name != "help") {
        let page = stdout(&mut cellcity(&[name, "--help"]));
        assert!(page.contains("Example") && !page.contains('\x1b'), "{page}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(stdout(&mut cellcity(&["completions", shell])).contains("half-extent"), "{shell}");
    }
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_cellcity"));
    let output = command.arg("invoice").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}
