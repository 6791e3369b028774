//! An element's event listeners, as the page's hooks report them and as the model reads them.

use super::redact::{Redactor, shorten};
use serde::Deserialize;

const OWN_CODE_CHARS: usize = 400;
const OUTER_CODE_CHARS: usize = 100;

#[derive(Debug, Deserialize)]
pub struct Listeners {
    /// Every call of `addEventListener` was seen.
    whole: bool,
    /// Those of the element, then of each thing that its events pass through.
    path: Vec<Vec<Listener>>,
}

#[derive(Debug, Deserialize)]
struct Listener {
    on: String,
    event: String,
    how: String,
    code: String,
}

impl Listeners {
    pub fn describe(&self, redactor: &Redactor) -> String {
        let line = |Listener { on, event, how, code }: &Listener, max_chars| {
            let code = redactor.clean(code).split_whitespace().collect::<Vec<_>>().join(" ");
            format!("{}: {}", redactor.clean(&format!("{event} on {on} ({how})")), shorten(&code, max_chars))
        };
        let mut lines: Vec<_> = self.path.iter().take(1).flatten().map(|it| line(it, OWN_CODE_CHARS)).collect();
        lines.extend(lines.is_empty().then(|| "No listener was found on the element itself.".to_owned()));
        if !self.whole {
            lines.push(
                "What addEventListener added before this run is missing. To see it, load the page again with navigate."
                    .to_owned(),
            );
        }
        let outer: Vec<_> = self.path.iter().skip(1).flatten().map(|it| line(it, OUTER_CODE_CHARS)).collect();
        lines.extend((!outer.is_empty()).then(|| "On its ancestors, nearest first:".to_owned()));
        [lines, outer].concat().join("\n")
    }
}
