//! The slash commands. One table drives parsing, `/help`, completion and the reference in the docs.

#[cfg(test)]
mod tests;
pub mod workflow;

use protocol::journal::Mode;
use words::t;

/// What a message asks of the panel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Sends the text, if there is any, after choosing the mode, if one is given.
    Send(Option<Mode>, String),
    Plan(String),
    /// Opens a new job with this prompt.
    Schedule(String),
    ListSchedules,
    /// Opens a new watch of these words on the page.
    Watch(String),
    Help,
    Progress,
    ShowNotes,
    AppendNote(String),
    ClearNotes,
    AllowApi,
    SkipPermissions,
    Compact,
    Verbose,
    Reset,
    Screenshot {
        whole_page: bool,
    },
    Record {
        full_screen: bool,
        transcribe: bool,
    },
    Export {
        traces: bool,
    },
    ShowMemory,
    Remember(String),
    Forget(u32),
    Profile,
    Vision,
    Workflow(WorkflowAction),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorkflowAction {
    List,
    /// A name, then any `parameter=value`.
    Run(String),
    Save(String),
    Export(String),
    Import,
}

pub struct Command {
    pub name: &'static str,
    pub about: fn() -> String,
    syntax: Syntax,
    /// At most one is given, unless they are switches.
    pub flags: &'static [Flag],
}

pub struct Flag {
    pub name: &'static str,
    pub about: fn() -> String,
    syntax: Syntax,
}

/// What may follow a command or a flag, and the action that they make.
enum Syntax {
    Nothing(Action),
    Text(fn(String) -> Action),
    Id(fn(u32) -> Action),
    /// Flags without values that can be combined. The action is built from the names that were given.
    Switches(fn(&[&str]) -> Action),
}

use Syntax::{Id, Nothing, Switches, Text};

const RECORD: Syntax = Switches(|given| Action::Record {
    full_screen: given.contains(&"--full-screen"),
    transcribe: given.contains(&"--transcribe"),
});

const fn command(name: &'static str, about: fn() -> String, syntax: Syntax, flags: &'static [Flag]) -> Command {
    Command { name, about, syntax, flags }
}

#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    command("/help", || t!("command-help"), Nothing(Action::Help), &[]),
    command("/ask", || t!("command-ask"), Text(|text| Action::Send(Some(Mode::Ask), text)), &[]),
    command("/act", || t!("command-act"), Text(|text| Action::Send(Some(Mode::Act), text)), &[]),
    command("/dev", || t!("command-dev"), Text(|text| Action::Send(Some(Mode::Dev), text)), &[]),
    command("/plan", || t!("command-plan"), Text(Action::Plan), &[]),
    command("/schedule", || t!("command-schedule"), Text(Action::Schedule), &[
        Flag { name: "--list", about: || t!("flag-schedule-list"), syntax: Nothing(Action::ListSchedules) },
    ]),
    command("/watch", || t!("command-watch"), Text(Action::Watch), &[]),
    command("/progress", || t!("command-progress"), Nothing(Action::Progress), &[]),
    command("/scratchpad", || t!("command-scratchpad"), Nothing(Action::ShowNotes), &[
        Flag { name: "--append", about: || t!("flag-append"), syntax: Text(Action::AppendNote) },
        Flag { name: "--clear", about: || t!("flag-clear"), syntax: Nothing(Action::ClearNotes) },
    ]),
    command("/memory", || t!("command-memory"), Nothing(Action::ShowMemory), &[
        Flag { name: "--add", about: || t!("flag-memory-add"), syntax: Text(Action::Remember) },
        Flag { name: "--forget", about: || t!("flag-memory-forget"), syntax: Id(Action::Forget) },
    ]),
    command("/allow-api", || t!("command-allow-api"), Nothing(Action::AllowApi), &[]),
    command("/dangerously-skip-permissions", || t!("command-skip"), Nothing(Action::SkipPermissions), &[]),
    command("/compact", || t!("command-compact"), Nothing(Action::Compact), &[]),
    command("/verbose", || t!("command-verbose"), Nothing(Action::Verbose), &[]),
    command("/reset", || t!("command-reset"), Nothing(Action::Reset), &[]),
    command("/screenshot", || t!("command-screenshot"), Nothing(Action::Screenshot { whole_page: false }), &[
        Flag { name: "--full-page", about: || t!("flag-full-page"), syntax: Nothing(Action::Screenshot { whole_page: true }) },
    ]),
    command("/record", || t!("command-record", hours = protocol::recording::MAX_RECORDING_HOURS), RECORD, &[
        Flag { name: "--full-screen", about: || t!("flag-full-screen"), syntax: RECORD },
        Flag { name: "--transcribe", about: || t!("flag-transcribe"), syntax: RECORD },
    ]),
    command("/export", || t!("command-export"), Nothing(Action::Export { traces: false }), &[
        Flag { name: "--traces", about: || t!("flag-traces"), syntax: Nothing(Action::Export { traces: true }) },
    ]),
    command("/workflow", || t!("command-workflow"), Nothing(Action::Workflow(WorkflowAction::List)), &[
        Flag { name: "--run", about: || t!("flag-run"), syntax: Text(|text| Action::Workflow(WorkflowAction::Run(text))) },
        Flag { name: "--save", about: || t!("flag-save"), syntax: Text(|text| Action::Workflow(WorkflowAction::Save(text))) },
        Flag { name: "--export", about: || t!("flag-export"), syntax: Text(|text| Action::Workflow(WorkflowAction::Export(text))) },
        Flag { name: "--import", about: || t!("flag-import"), syntax: Nothing(Action::Workflow(WorkflowAction::Import)) },
    ]),
    command("/profile", || t!("command-profile"), Nothing(Action::Profile), &[]),
    command("/vision", || t!("command-vision"), Nothing(Action::Vision), &[]),
];

impl Command {
    pub fn usage(&self) -> String {
        let flag = |flag: &Flag| match flag.syntax {
            Nothing(_) | Switches(_) => flag.name.to_owned(),
            Text(_) => format!("{} {}", flag.name, t!("usage-text")),
            Id(_) => format!("{} {}", flag.name, t!("usage-memory-id")),
        };
        match (&self.syntax, self.flags) {
            (Text(_) | Id(_), _) => format!("{} [{}]", self.name, t!("usage-prompt")),
            (Switches(_), flags) => flags.iter().fold(self.name.to_owned(), |all, it| format!("{all} [{}]", it.name)),
            (Nothing(_), []) => self.name.to_owned(),
            (Nothing(_), flags) => {
                format!("{} [{}]", self.name, flags.iter().map(flag).collect::<Vec<_>>().join(" | "))
            }
        }
    }

    fn action(&self, rest: &str) -> Result<Action, String> {
        let misused = || t!("command-misused", usage = self.usage());
        if let Switches(action) = self.syntax {
            let name = |word| self.flag(word)?.map(|flag| flag.name).ok_or_else(misused);
            return Ok(action(&rest.split_whitespace().map(name).collect::<Result<Vec<_>, _>>()?));
        }
        let (word, text) = first_word(rest);
        let Some(flag) = self.flag(word)? else {
            return match &self.syntax {
                Text(action) => Ok(action(rest.to_owned())),
                Nothing(action) if rest.is_empty() => Ok(action.clone()),
                Nothing(_) | Id(_) | Switches(_) => Err(misused()),
            };
        };
        match &flag.syntax {
            Nothing(action) if text.is_empty() => Ok(action.clone()),
            Text(action) if !text.is_empty() => Ok(action(text.to_owned())),
            Id(action) => text.trim_start_matches('#').parse().map(action).map_err(|_| misused()),
            Nothing(_) | Text(_) | Switches(_) => Err(misused()),
        }
    }

    /// `None` if the word is not meant as a flag.
    fn flag(&self, word: &str) -> Result<Option<&Flag>, String> {
        // Phones and word processors turn two hyphens into a dash.
        let word = word.to_lowercase().replace(['—', '–'], "--");
        let is_flag = word.starts_with("--") || (word.starts_with('-') && !self.flags.is_empty());
        match nearest(&word, self.flags, |flag| flag.name) {
            _ if !is_flag => Ok(None),
            Some(flag) if flag.name == word => Ok(Some(flag)),
            Some(flag) => Err(t!("flag-unknown", typed = word, command = self.name, nearest = flag.name)),
            None => Err(t!("command-misused", usage = self.usage())),
        }
    }
}

/// Parses the text in the message box. The error suggests what was probably meant.
pub fn parse(message: &str) -> Result<Action, String> {
    let message = message.trim();
    let Some((name, rest)) = split(message).filter(|(name, _)| name != "/" || message.len() <= '／'.len_utf8()) else {
        let escaped = message.strip_prefix('/').filter(|rest| split(rest).is_some_and(|(name, _)| name != "/"));
        return Ok(Action::Send(None, escaped.unwrap_or(message).to_owned()));
    };
    match nearest(&name, COMMANDS, |command| command.name) {
        Some(command) if command.name == name => command.action(rest),
        command => Err(t!("command-unknown", typed = name, nearest = command.map_or("", |command| command.name))),
    }
}

/// An entry of the completion list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub about: String,
    /// The whole message once it is chosen.
    pub text: String,
}

pub fn complete(typed: &str) -> Vec<Completion> {
    let Some((name, rest)) = split(typed).filter(|_| !typed.contains('\n')) else { return Vec::new() };
    let then = |takes_more: bool| if takes_more { " " } else { "" };
    if !typed.contains(char::is_whitespace) {
        let offer = |it: &Command| Completion {
            label: it.usage(),
            about: (it.about)(),
            text: [it.name, then(matches!(it.syntax, Text(_)) || !it.flags.is_empty())].concat(),
        };
        return COMMANDS.iter().filter(|command| command.name.starts_with(&name)).map(offer).collect();
    }
    // Switches may follow one another.
    let (given, last) = rest.split_at(rest.rfind(' ').map_or(0, |space| space + 1));
    let offer = |it: &Flag| Completion {
        label: it.name.to_owned(),
        about: (it.about)(),
        text: [&name, " ", given, it.name, then(matches!(it.syntax, Text(_) | Id(_)))].concat(),
    };
    let may_follow =
        |flag: &&Flag| given.is_empty() || (matches!(flag.syntax, Switches(_)) && !given.contains(flag.name));
    let flags = COMMANDS.iter().filter(|command| command.name == name).flat_map(|command| command.flags);
    flags.filter(may_follow).filter(|flag| flag.name.starts_with(last)).map(offer).collect()
}

/// A command's name and what follows it. A path such as `/etc/hosts` is no command.
fn split(message: &str) -> Option<(String, &str)> {
    let (word, rest) = first_word(message.strip_prefix(['/', '／'])?);
    word.chars()
        .all(|it| it.is_alphanumeric() || "-_".contains(it))
        .then(|| (format!("/{}", word.to_lowercase()), rest))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The entry whose name contains `typed`, or else the one at the smallest edit distance.
fn nearest<'a, T>(typed: &str, all: &'a [T], name: fn(&T) -> &str) -> Option<&'a T> {
    let (typed, letters): (String, _) = (typed.chars().take(60).collect(), typed.trim_start_matches(['/', '-']));
    let is_part = |of: &str| letters.is_empty() || (letters.len() > 2 && of.contains(letters));
    all.iter().min_by_key(|it| (!is_part(name(it)) && name(it) != typed, strsim::osa_distance(&typed, name(it))))
}
