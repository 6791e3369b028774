//! The contract of `cargo xtask task`. Each call that gets past its usage check starts a browser.

use std::collections::BTreeMap;
use std::process::Command;
use tests::prelude::*;

/// A strict site, a model, and the command pointed at both.
struct Task {
    browser: Browser,
    extension: std::path::PathBuf,
    site: Site,
    model: MockModel,
}

#[derive(Debug)]
struct Output {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Output {
    fn events(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect("every line is JSON")).collect()
    }

    /// One field of each event of a type.
    fn each(&self, kind: &str, field: &str) -> Vec<Value> {
        self.events().iter().filter(|event| event["type"] == kind).map(|event| event[field].clone()).collect()
    }
}

impl Task {
    fn new(browser: Browser) -> Self {
        let _entered = tests::runtime().unwrap().enter();
        let task = Self {
            browser,
            extension: browser.extension_dir(),
            site: Site::start().unwrap(),
            model: MockModel::start().unwrap(),
        };
        task.site.set_csp(STRICT_CSP);
        task
    }

    /// Uses the zip for its browser, unpacked outside the checkout.
    fn unpack(&mut self) -> tempfile::TempDir {
        let dir = tempfile::tempdir().unwrap();
        let dist = Command::new(env!("CARGO")).args(["xtask", "dist", "--no-build", "--out"]).arg(dir.path()).output();
        assert!(dist.as_ref().unwrap().status.success(), "{dist:?}");
        let zip = dir.path().join(format!("outrigger-{}.zip", self.browser));
        self.extension = dir.path().join("unpacked");
        runner::archive::unzip(&zip, &self.extension).unwrap();
        let notices = std::fs::read_to_string(self.extension.join("THIRD-PARTY-NOTICES.txt")).unwrap();
        assert!(
            ["\nleptos ", "\n@duckduckgo/autoconsent ", "Mozilla Public License", "PDFium", "Adobe"]
                .iter()
                .all(|name| notices.contains(name))
        );
        dir
    }

    /// Runs with exactly these arguments, and the extension as it is built.
    fn command(&self, arguments: &[&str]) -> Output {
        let output = Command::new(env!("CARGO"))
            .args(["xtask", "task", "--browser", &self.browser.to_string(), "--extension"])
            .arg(&self.extension)
            .args(arguments)
            .env("OUTRIGGER_API_KEY", "test-key")
            .env("OUTRIGGER_SERVERS", self.model.base_url())
            .output()
            .unwrap();
        self.model.verify().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs on the sign-up form with the scripted model.
    fn run(&self, arguments: &[&str]) -> Output {
        let (url, base_url) = (self.site.url("/signup.html"), self.model.base_url());
        self.command(&[&["--url", &url, "--base-url", &base_url], arguments].concat())
    }
}

fn subscribe() -> Reply {
    call("set_field", json!({ "ref": control("textbox", "Name"), "value": "Zoë 世界" }))
        .call("set_field", json!({ "ref": control("textbox", "Email"), "value": "zoe@example.org" }))
        .call("click_ax", json!({ "ref": control("checkbox", "Weekly digest") }))
        .call("click_ax", json!({ "ref": control("button", "Subscribe") }))
}

mod the_package_submits_a_form_on_a_strict_page_after_one_approval {
    use super::*;

    fn check(browser: Browser) {
        let mut task = Task::new(browser);
        let _unpacked = task.unpack();
        task.model.script([subscribe(), done("Subscribed.")]);
        let output = task.run(&["--mode", "act", "--approve", "site", "--json", "Subscribe me"]);
        assert_eq!(output.code, Some(0), "{output:#?}");

        let posted: Vec<_> = task.site.posts().iter().map(|post| post.form()).collect();
        let expected = [("name", "Zoë 世界"), ("email", "zoe@example.org"), ("weekly", "on")];
        assert_eq!(posted, [BTreeMap::from(expected.map(|(name, value)| (name.into(), value.into())))]);

        assert!(output.events().iter().zip(1..).all(|(event, seq)| event["seq"] == seq), "{output:#?}");
        assert_eq!(output.each("approval", "origins"), [json!([task.site.origin()])]);
        assert_eq!(output.each("approval", "decision"), ["task"]);
        assert_eq!(output.each("tool_call", "name"), ["set_field", "set_field", "click_ax", "click_ax", "done"]);
        assert_eq!(output.each("tool_call", "arguments")[1]["value"], "zoe@example.org");
        assert_eq!(output.each("tool_result", "id"), output.each("tool_call", "id"));
        assert_eq!(output.each("tool_result", "status"), ["ok"; 5]);
        let end = output.events().pop().unwrap();
        assert_eq!([&end["type"], &end["status"], &end["answer"]], ["end", "finished", "Subscribed."]);
    }

    #[test]
    fn chrome() {
        check(Browser::Chrome);
    }

    #[test]
    fn firefox() {
        check(Browser::Firefox);
    }
}

mod an_unreachable_page_fails_before_the_model_is_asked {
    use super::*;

    fn check(browser: Browser) {
        let task = Task::new(browser);
        // The site is ours, and speaks no TLS.
        let url = task.site.url("/").replace("http:", "https:");
        let output = task.command(&["--url", &url, "--base-url", &task.model.base_url(), "What is here?"]);
        assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""), "{output:#?}");
        assert!(output.stderr.contains(&format!("cannot open {url}")), "{output:#?}");
        assert!(task.model.requests().is_empty());
    }

    #[test]
    fn chrome() {
        check(Browser::Chrome);
    }

    #[test]
    fn firefox() {
        check(Browser::Firefox);
    }
}

#[test]
fn by_default_it_asks_and_prints_only_the_answer() {
    let task = Task::new(Browser::Chrome);
    task.model.script([say("On Thursdays.")]);
    let output = task.run(&["When does it go out?"]);
    assert_eq!((output.code, output.stdout.as_str()), (Some(0), "On Thursdays.\n"), "{output:#?}");
    let [request] = task.model.requests().try_into().expect("no chat request but the task's own");
    assert!(request.text().contains("It goes out on Thursdays."));
    assert!(request.tools().contains(&"read_page") && !request.tools().contains(&"click_ax"));
    assert_eq!(request.http.header("authorization"), Some("Bearer test-key"));
}

#[test]
fn a_denied_call_is_a_result_and_giving_up_exits_with_1() {
    let task = Task::new(Browser::Chrome);
    task.model.script([subscribe(), call("done", json!({ "summary": "Not allowed.", "success": false }))]);
    let output = task.run(&["--mode", "act", "--json", "Subscribe me"]);
    assert_eq!(output.code, Some(1), "{output:#?}");
    assert_eq!(output.each("approval", "decision"), ["deny"]);
    assert_eq!(output.each("tool_result", "status"), ["denied", "skipped", "skipped", "skipped", "ok"]);
    assert_eq!(output.each("end", "answer"), ["Not allowed."]);
    assert!(task.site.posts().is_empty());
}

#[test]
fn another_site_is_reached_with_approve_all_but_not_with_approve_site() {
    for (approve, status, visits) in [("site", "denied", 0), ("all", "ok", 1)] {
        let (task, other) = (Task::new(Browser::Chrome), Task::new(Browser::Chrome).site);
        task.model.script([call("navigate", json!({ "url": other.page("/", "<p>Elsewhere") })), say("Over.")]);
        let output = task.run(&["--mode", "act", "--approve", approve, "--json", "Look around"]);
        assert_eq!(output.code, Some(0), "{output:#?}");
        assert_eq!(output.each("tool_result", "status"), [status]);
        assert_eq!(other.requests().len(), visits);
    }
}

#[test]
fn approve_all_does_not_lift_a_block() {
    let (task, other) = (Task::new(Browser::Chrome), Task::new(Browser::Chrome).site);
    task.model.script([call("navigate", json!({ "url": other.url("/") })), say("Over.")]);
    let output = task.run(&["--mode", "act", "--approve", "all", "--block", &other.url(""), "--json", "Look around"]);
    assert_eq!(output.each("tool_result", "status"), ["denied"], "{output:#?}");
    assert!(other.requests().is_empty());
}

#[test]
fn a_question_needs_a_person_even_with_approve_all() {
    let task = Task::new(Browser::Chrome);
    task.model.script([call("clarify", json!({ "question": "Which address?" }))]);
    let output = task.run(&["--mode", "act", "--approve", "all", "Subscribe me"]);
    assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""), "{output:#?}");
    assert!(output.stderr.contains("needs a person to answer: Which address?"), "{output:#?}");
}

#[test]
fn the_settings_files_spending_cap_ends_the_task() {
    let task = Task::new(Browser::Chrome);
    task.model.policy(|_| call("read_page", json!({})).usage(1_000, 10));
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings =
        json!({ "spending_cap_usd": 0.5, "models": [{ "id": "dear", "prices": { "input": 1000, "output": 0 } }] });
    std::fs::write(&file, settings.to_string()).unwrap();
    let output = task.run(&["--settings", file.path().to_str().unwrap(), "--json", "Read it"]);
    assert_eq!(output.code, Some(1), "{output:#?}");
    assert_eq!(output.each("paused", "reason"), ["spending_cap"]);
    assert_eq!(task.model.requests().len(), 1);
}

#[test]
fn a_found_server_is_used_and_its_refusal_exits_with_1() {
    let task = Task::new(Browser::Chrome);
    task.model.serve("/v1/models", Response::json(json!({ "data": [{ "id": "text-embedding" }, { "id": "chatty" }] })));
    task.model.script([Reply::error(401, "Incorrect API key")]);
    let output = task.command(&["--url", &task.site.url("/signup.html"), "What is here?"]);
    assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""), "{output:#?}");
    assert!(output.stderr.contains("key"), "{output:#?}");
    assert_eq!(task.model.requests()[0].body["model"], "chatty");
}

#[test]
fn bad_usage_exits_with_2_and_names_the_fault() {
    let task = Task::new(Browser::Chrome);
    let outputs = [
        (task.command(&["Hello"]), "--url"),
        (task.command(&["--url", "localhost:3000", "Hello"]), "whole address"),
        (task.run(&[]), "PROMPT"),
        (task.run(&[" "]), "prompt is empty"),
        (task.run(&["--mode", "fly", "Hello"]), "fly"),
        (task.run(&["--context", "0", "Hello"]), "--context"),
        (task.run(&["--settings", "absent.json", "Hello"]), "absent.json"),
        (task.run(&["--provider", "nobody", "Hello"]), "provider"),
    ];
    for (output, fault) in outputs {
        assert_eq!((output.code, output.stdout.as_str()), (Some(2), ""), "{output:#?}");
        assert!(output.stderr.contains(fault), "{output:#?}");
    }
    assert!(task.model.requests().is_empty());
}

#[test]
fn an_attached_file_is_read_in_dev_mode() {
    let (task, dir) = (Task::new(Browser::Chrome), tempfile::tempdir().unwrap());
    let file = dir.path().join("crew list.txt");
    std::fs::write(&file, "Zoë steers").unwrap();
    task.model.script([done("Zoë.")]);
    let output = task.run(&["--mode", "dev", "--attach", file.to_str().unwrap(), "Who steers?"]);
    assert_eq!(output.code, Some(0), "{output:#?}");
    let request = &task.model.requests()[0];
    assert!(request.text().contains("Zoë steers") && request.tools().contains(&"get_shadow_dom"));
}

#[test]
fn saved_files_are_in_the_downloads_folder() {
    for browser in Browser::ALL {
        let (task, dir) = (Task::new(browser), tempfile::tempdir().unwrap());
        let folder = dir.path().join("not there yet");
        task.model.script([call("save_data", json!({ "rows": [["fee"], [95]], "format": "md" })), done("Saved.")]);
        let output = task.run(&["--mode", "act", "--downloads", folder.to_str().unwrap(), "Save it"]);
        assert_eq!(output.code, Some(0), "{output:#?}");
        assert!(std::fs::read_to_string(folder.join("data.md")).unwrap().contains("95"));
    }
}
