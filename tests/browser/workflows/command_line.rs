//! `cargo xtask task` with workflows, here and through another's WebDriver endpoint.

use super::*;
use runner::Supervised;
use std::process::Command;

/// The exit status, and all that was printed.
fn task(browser: Browser, arguments: &[&str]) -> (Option<i32>, String) {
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
    let (code, said) = task(browser, &recording);
    assert_eq!(code, Some(0), "{said}");

    let elsewhere = serve_sign_up(&moved);
    let run = |more: &[&str]| {
        task(browser, &[&["--url", &elsewhere, "--workflow", &file, "--approve", "all"], more].concat())
    };
    let (code, said) = run(&["--param", "full_name=Grace = Hopper"]);
    assert_eq!((code, names(&moved)), (Some(0), vec!["Grace = Hopper".into()]), "{said}");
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
    let (code, said) = run(&[
        "--rows",
        &rows,
        "--webdriver",
        &format!("http://127.0.0.1:{port}"),
        "--browsers",
        count,
        "--downloads",
        &path("out"),
    ]);
    assert_eq!(code, Some(0), "{said}");
    let mut sent = names(&moved).split_off(1);
    sent.sort();
    assert_eq!((sent.concat(), said.matches("Rows done").count().to_string()), ("ABCDE".into(), count.into()));
    assert!(std::fs::read_to_string(path("out/results.csv"))?.contains("4,processed,,D\r\n5,processed,,E"));

    std::fs::write(&file, "{\n\"version\": 1,\n\"name\" 5")?;
    let (code, said) = run(&[]);
    assert!(code == Some(2) && said.contains("line 3"), "{said}");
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
