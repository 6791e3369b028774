//! Commands as people type them, and their reference.

use super::*;

#[test]
fn a_message_is_a_command_or_is_sent() {
    let send = |mode, text: &str| Action::Send(mode, text.into());
    for (message, action) in [
        ("Hello /help", send(None, "Hello /help")),
        ("/etc/hosts is what?", send(None, "/etc/hosts is what?")),
        ("/ 2 is half", send(None, "/ 2 is half")),
        ("//help is a path", send(None, "/help is a path")),
        ("// a comment", send(None, "// a comment")),
        (" /ACT\n- buy milk\n- pay ", send(Some(Mode::Act), "- buy milk\n- pay")),
        ("／ask\u{3000}你好", send(Some(Mode::Ask), "你好")),
        ("/dev", send(Some(Mode::Dev), "")),
        ("/scratchpad --append use --clear later", Action::AppendNote("use --clear later".into())),
        ("/memory --forget #12", Action::Forget(12)),
        ("/screenshot —full-page", Action::Screenshot { whole_page: true }),
        ("/record", Action::Record { full_screen: false, transcribe: false }),
        ("/record --transcribe", Action::Record { full_screen: false, transcribe: true }),
        ("/record --Transcribe  —full-screen", Action::Record { full_screen: true, transcribe: true }),
    ] {
        assert_eq!(parse(message), Ok(action), "{message}");
    }
}

#[test]
fn a_slip_is_refused_with_the_nearest_command_or_flag() {
    for (message, advice) in [
        ("/hlep", "Did you mean /help?"),
        ("/skip", "Did you mean /dangerously-skip-permissions?"),
        ("/screnshot now", "Did you mean /screenshot?"),
        ("/export --trace", "Did you mean --traces?"),
        ("/scratchpad -clear", "Did you mean --clear?"),
        ("/scratchpad --append", "/scratchpad [--append TEXT | --clear]"),
        ("/scratchpad --clear all", "/scratchpad [--append TEXT | --clear]"),
        ("/memory --forget tea", "/memory [--add TEXT | --forget ID]"),
        ("/record --transcribe --fullscreen", "Did you mean --full-screen?"),
        ("/record --transcribe this", "/record [--full-screen] [--transcribe]"),
        ("/reset the form", "/reset"),
        ("/act --yes pay", "/act [prompt]"),
        ("/", "/help"),
    ] {
        let error = parse(message).unwrap_err();
        assert!(error.contains(advice), "{message}: {error}");
    }
}

#[test]
fn commands_and_then_their_flags_are_completed() {
    let texts = |typed| complete(typed).into_iter().map(|it| it.text).collect::<Vec<_>>();
    assert_eq!(texts("/").len(), COMMANDS.len());
    assert_eq!(texts("/pro"), ["/progress", "/profile"]);
    assert_eq!(texts("/scr"), ["/scratchpad ", "/screenshot "]);
    assert_eq!(texts("/scratchpad "), ["/scratchpad --append ", "/scratchpad --clear"]);
    assert_eq!(texts("/scratchpad --c"), ["/scratchpad --clear"]);
    assert_eq!(texts("/record --transcribe "), ["/record --transcribe --full-screen"]);
    assert_eq!(["/scratchpad --append ", "/act ", "pro", "/x", "/help\n"].map(|typed| texts(typed).len()), [0; 5]);
}

#[test]
fn the_command_reference_is_current() {
    const START: &str = "| Command | Does |\n|---|---|\n";
    let row = |command: &Command| {
        let flags: String = command.flags.iter().map(|flag| format!(". `{}`: {}", flag.name, (flag.about)())).collect();
        format!("| `{}` | {}{flags} |\n", command.usage().replace('|', "\\|"), (command.about)())
    };
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/commands.md");
    let page = std::fs::read_to_string(&path).unwrap().replace('\r', "");
    let (head, rest) = page.split_once(START).unwrap();
    let current =
        [head, START, &COMMANDS.iter().map(row).collect::<String>(), &rest[rest.find("\n\n").unwrap() + 1..]].concat();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(&path, current).unwrap();
    }
    assert_eq!(page, current, "run it again with UPDATE_DOCS=1");
}
