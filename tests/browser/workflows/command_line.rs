//! `cargo xtask task` with workflows, in a browser that it starts and in those of a WebDriver endpoint.

use super::*;
use runner::Supervised;
use std::process::Command;
use tests::scenarios::sign_up::{serve_sign_up, sign_up, submitted_names};

/// Runs `cargo xtask task`, and returns its exit status and all that it printed.
fn run_task(browser: Browser, arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO"));
    command.args(["xtask", "task", "--browser", &browser.to_string(), "--extension"]).arg(browser.extension_dir());
    let output = command.args(arguments).current_dir(runner::locate::workspace()).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

fn check(browser: Browser) -> Result<()> {
    let runtime = tests::runtime()?;
    let _entered = runtime.enter();
    let (site, moved, model, dir) = (Site::start()?, Site::start()?, MockModel::start()?, tempfile::tempdir()?);
    let path = |name: &str| dir.path().join(name).to_string_lossy().into_owned();
    let (url, file, rows) = (serve_sign_up(&site), path("join.json"), path("rows.csv"));
    model.script(sign_up());
    let recording = [
        "--url",
        &url,
        "--base-url",
        &model.base_url(),
        "--mode",
        "act",
        "--approve",
        "all",
        "--save-workflow",
        &file,
        "Join",
    ];
    let (code, output) = run_task(browser, &recording);
    assert_eq!(code, Some(0), "{output}");

    let elsewhere = serve_sign_up(&moved);
    let run = |more: &[&str]| {
        run_task(browser, &[&["--url", &elsewhere, "--workflow", &file, "--approve", "all"], more].concat())
    };
    let (code, output) = run(&["--param", "full_name=Grace = Hopper"]);
    assert_eq!((code, submitted_names(&moved)), (Some(0), vec!["Grace = Hopper".into()]), "{output}");
    assert_eq!(
        (moved.posts()[0].field("fee").unwrap(), site.posts().len(), model.requests().len()),
        ("10".into(), 1, 2)
    );

    let port = Supervised::free_port()?;
    let mut driver = Command::new(browser.driver().unwrap());
    driver.arg(format!("--port={port}")).args((browser == Browser::Firefox).then_some("--allow-system-access"));
    let mut driver = Supervised::spawn(&mut driver)?;
    runtime.block_on(driver.ready(async |_| std::net::TcpStream::connect(("127.0.0.1", port)).ok()))?;
    std::fs::write(&rows, "Full Name\nA\nB\nC\nD\nE\n")?;
    // geckodriver serves one browser at a time.
    let count = if browser == Browser::Chrome { "2" } else { "1" };
    let (code, output) = run(&[
        "--rows",
        &rows,
        "--webdriver",
        &format!("http://127.0.0.1:{port}"),
        "--browsers",
        count,
        "--downloads",
        &path("out"),
    ]);
    assert_eq!(code, Some(0), "{output}");
    let mut sent = submitted_names(&moved).split_off(1);
    sent.sort();
    assert_eq!((sent.concat(), output.matches("Rows done").count().to_string()), ("ABCDE".into(), count.into()));
    assert!(std::fs::read_to_string(path("out/results.csv"))?.contains("4,processed,,D\r\n5,processed,,E"));

    std::fs::write(&file, "{\n\"version\": 1,\n\"name\" 5")?;
    let (code, output) = run(&[]);
    assert!(code == Some(2) && output.contains("line 3"), "{output}");
    Ok(())
}

#[test]
fn a_password_is_neither_printed_nor_saved() -> Result<()> {
    let runtime = tests::runtime()?;
    let _entered = runtime.enter();
    let (site, model, dir) = (Site::start()?, MockModel::start()?, tempfile::tempdir()?);
    let [file, settings] = ["in.json", "settings.json"].map(|it| dir.path().join(it).to_string_lossy().into_owned());
    let url = site.page("/", "<form method=post action=/in><input type=password name=pw aria-label=Password></form>");
    let run = |more: &[&str]| run_task(Browser::Chrome, &[&["--url", &url, "--approve", "all"], more].concat());
    let typing = json!({ "ref": "Password", "value": "quay-side-91", "submit": true });
    model.script([call("set_field", typing), done("In.")]);
    let server = model.base_url();
    let (code, output) =
        run(&["--base-url", &server, "--mode", "act", "--json", "--save-workflow", &file, "Use quay-side-91"]);
    let journal: String = output.lines().filter(|line| line.starts_with('{')).collect();
    assert!(code == Some(0) && journal.contains("Use ••••") && !journal.contains("quay"), "{output}");
    assert!(!std::fs::read_to_string(&file)?.contains("quay"));

    let (code, output) = run(&["--workflow", &file]);
    assert!(code == Some(2) && output.contains("add one named password"), "{output}");
    let secret = json!({ "name": "password", "origin": site.origin(), "value": "tide-7-pool" });
    std::fs::write(&settings, json!({ "secrets": [secret] }).to_string())?;
    let (code, output) = run(&["--workflow", &file, "--settings", &settings]);
    assert_eq!((code, site.posts().len()), (Some(0), 2), "{output}");
    assert_eq!(site.posts()[1].field("pw").unwrap(), "tide-7-pool");
    Ok(())
}

#[test]
fn chrome() -> Result<()> {
    check(Browser::Chrome)
}

#[test]
fn firefox() -> Result<()> {
    check(Browser::Firefox)
}
