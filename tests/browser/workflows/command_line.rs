//! `cargo xtask task` with workflows, in a browser that it starts and in those of a WebDriver endpoint.

use super::*;
use runner::Supervised;
use std::process::{Command, Output, Stdio};
use tests::scenarios::sign_up::{answer_sign_up, serve_sign_up, sign_up, submitted_names};

fn task_command(browser: Browser, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(["xtask", "task", "--browser", &browser.to_string(), "--extension"]).arg(browser.extension_dir());
    command.args(arguments).current_dir(runner::locate::workspace());
    command
}

fn status_and_text(output: Output) -> (Option<i32>, String) {
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// Runs `cargo xtask task`, and returns its exit status and all that it printed.
fn run_task(browser: Browser, arguments: &[&str]) -> (Option<i32>, String) {
    status_and_text(task_command(browser, arguments).output().unwrap())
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
        "Join as Ada, with a fee of 10",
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
        "--param",
        "fee=10",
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

/// A site with a form, and a folder with a workflow that fills it in, presses a button and reads the greeting.
struct Club {
    site: Site,
    dir: tempfile::TempDir,
    browser: Browser,
}

impl Club {
    fn new(browser: Browser, rows: &str) -> Result<Self> {
        let (site, dir) = (Site::start()?, tempfile::tempdir()?);
        site.handle("/joined", answer_sign_up);
        let form = "<h1>Join</h1><form method=post action=/joined><label>Name <input name=name></label>
            <button>Save</button><button formaction=/deleted>Delete account</button></form>";
        let (start, origin) = (site.page("/join", form), site.origin());
        let steps = json!([
            { "tool": "set_field", "arguments": { "value": "{{name}}" }, "target": { "role": "textbox", "name": "Name" }, "site": origin },
            { "tool": "click_ax", "target": { "role": "button", "name": "{{button}}" }, "site": origin, "expect": { "sends": ["POST /joined"] } },
            { "read": "greeted", "from": { "text": "Welcome, {}" }, "site": origin },
        ]);
        let parameters = json!([{ "name": "name" }, { "name": "button", "default": "Save" }]);
        let workflow =
            json!({ "version": 2, "name": "Join", "start": start, "parameters": parameters, "steps": steps });
        std::fs::write(dir.path().join("join.json"), workflow.to_string())?;
        std::fs::write(dir.path().join("crew.csv"), rows)?;
        Ok(Self { site, dir, browser })
    }

    fn path(&self, name: &str) -> String {
        self.dir.path().join(name).to_string_lossy().into_owned()
    }

    fn command(&self, more: &[&str]) -> Command {
        let (url, file) = (self.site.url("/join"), self.path("join.json"));
        task_command(self.browser, &[&["--url", &url, "--workflow", &file, "--approve", "site"], more].concat())
    }

    fn run(&self, more: &[&str]) -> (Option<i32>, String) {
        status_and_text(self.command(more).output().unwrap())
    }

    /// The cells of one column of a results file, below its header.
    fn column(&self, file: &str, name: &str) -> Result<Vec<String>> {
        let (bytes, options) = (std::fs::read(self.path(file))?, Default::default());
        let sheet = documents::read_rows(&bytes, &Default::default(), &options)?;
        let column = sheet.header.iter().position(|it| it == name).context("the column is missing")?;
        Ok(sheet.rows.iter().map(|row| row.cells[column].text.clone()).collect())
    }
}

/// Runs 30 rows once for each signal, which comes while the server holds the third row of that run.
#[cfg(unix)]
fn check_signals(browser: Browser, signals: &[&str]) -> Result<()> {
    let runtime = tests::runtime()?;
    let _entered = runtime.enter();
    let names: Vec<_> = (1..=30).map(|number| format!("Sailor {number}")).collect();
    let club = Club::new(browser, &format!("Name\n{}", names.join("\n")))?;
    let (rows, out, mut outcomes) = (club.path("crew.csv"), club.path("out"), Vec::new());
    for signal in signals {
        outcomes.extend(["Done", "Done", "Unknown"]);
        let (latch, held) = (Latch::default(), names[outcomes.len() - 1].clone());
        let holding = latch.clone();
        club.site.handle("/joined", move |request| match request.field("name").as_ref() == Some(&held) {
            true => answer_sign_up(request).held(&holding),
            false => answer_sign_up(request),
        });
        let mut command = club.command(&["--rows", &rows, "--param", "button=Save", "--downloads", &out]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        if runtime.block_on(latch.reached()).is_ok() {
            // Cargo has replaced itself with the command, so this is the command's own id.
            assert!(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", child.id())]).status()?.success());
        } else {
            child.kill()?;
        }
        let (code, output) = status_and_text(child.wait_with_output()?);
        assert_eq!(code, (*signal != "KILL").then_some(1), "{signal}: {output}");
        assert_eq!(submitted_names(&club.site), names[..outcomes.len()], "{signal}: {output}");
        let expected = [outcomes.clone(), vec!["To do"; names.len() - outcomes.len()]].concat();
        assert_eq!(club.column("out/crew-results.csv", "Outcome")?, expected, "{signal}: {output}");
        assert_eq!(club.column("out/crew-results.csv", "greeted")?[..2], names[..2]);
        let mut files: Vec<_> = std::fs::read_dir(&out)?.flatten().map(|entry| entry.file_name()).collect();
        files.sort();
        assert_eq!(files, [".crew-results.csv.values", "crew-results.csv"], "{signal}: {output}");
        assert_eq!(output.contains("--repeat"), outcomes.len() > 3, "{signal}: {output}");
    }
    Ok(())
}

#[cfg(unix)]
#[test]
fn no_signal_loses_an_outcome_and_no_row_is_sent_twice() -> Result<()> {
    check_signals(Browser::Chrome, &["INT", "TERM", "KILL"])
}

/// Firefox gives its copy of the results another name than Chrome does.
#[cfg(unix)]
#[test]
fn ctrl_c_leaves_one_results_file_in_firefox() -> Result<()> {
    check_signals(Browser::Firefox, &["INT"])
}

#[test]
fn a_refused_step_leaves_results_and_their_correction_sends_only_that_row() -> Result<()> {
    let runtime = tests::runtime()?;
    let _entered = runtime.enter();
    let club = Club::new(Browser::Chrome, "Name,Button\nAda,Save\nGrace,Save\nMary,Delete account")?;
    let results = club.path("crew-results.csv");
    let (code, output) = club.run(&["--rows", &club.path("crew.csv")]);
    assert!(code == Some(1) && output.contains(&results), "{output}");
    assert_eq!(club.column("crew-results.csv", "Outcome")?, ["Done", "Done", "To do"], "{output}");

    std::fs::write(&results, std::fs::read_to_string(&results)?.replace("Mary,Delete account", "Mary,Save"))?;
    let (code, output) = club.run(&["--rows", &results]);
    assert_eq!(code, Some(0), "{output}");
    assert_eq!(submitted_names(&club.site), ["Ada", "Grace", "Mary"]);
    assert_eq!(club.column("crew-results.csv", "greeted")?, ["Ada", "Grace", "Mary"]);
    assert_eq!(club.column("crew-results.csv", "Outcome")?, ["Done"; 3]);
    Ok(())
}

#[test]
fn what_is_ambiguous_or_missing_is_refused_with_its_flag_before_anything_is_sent() -> Result<()> {
    let runtime = tests::runtime()?;
    let _entered = runtime.enter();
    let club = Club::new(Browser::Chrome, "Sailor\nAda\nGrace")?;
    let (code, output) = club.run(&["--rows", &club.path("crew.csv")]);
    assert!(code == Some(2) && output.contains("--column name=") && output.contains("--param button="), "{output}");
    let (code, output) = club.run(&[]);
    assert!(code == Some(2) && output.contains("--param name="), "{output}");
    assert_eq!((club.site.requests().len(), club.dir.path().read_dir()?.count()), (0, 2));

    let flags = ["--column", "name=Sailor", "--column", "button=", "--skip-row", "1"];
    let (code, output) = club.run(&[&["--rows", &club.path("crew.csv")], &flags[..]].concat());
    assert_eq!((code, submitted_names(&club.site)), (Some(0), vec!["Grace".into()]), "{output}");
    let (code, output) = club.run(&["--param", "name=Mary", "--output", &club.path("read.json")]);
    assert_eq!(code, Some(0), "{output}");
    assert_eq!(serde_json::from_slice::<Value>(&std::fs::read(club.path("read.json"))?)?, json!({ "greeted": "Mary" }));
    Ok(())
}
