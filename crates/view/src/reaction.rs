//! What an action may change that a list of changed lines does not show: the focus, a look, a passing message.

use crate::control::{Control, Frame};
use crate::draft::Draft;
use crate::snapshot::{CELL, Line, LineKind, NOTE_END, NOTE_START, Position, Snapshot};
use crate::text::{self, Fnv1a};
use crate::view::View;
use protocol::ids::{ControlNumber, DocumentId, NodeId};

const MAX_MESSAGE_BYTES: usize = 300;
const MIN_DISTINCT_BYTES: usize = 25;

impl Snapshot {
    /// The index of the control that has the focus, in whichever frame that is.
    fn focus(&self) -> Option<usize> {
        let in_document = |document| self.controls.iter().position(|it| it.has_focus && it.document == document);
        let inner = |&index: &usize| match self.controls.get(index)?.frame {
            Some(Frame::Read(document)) => in_document(document),
            _ => None,
        };
        std::iter::successors(in_document(0), inner).last()
    }

    /// The control that has the focus.
    pub fn focused_element(&self) -> Option<(&DocumentId, NodeId)> {
        let control = self.controls.get(self.focus()?)?;
        Some((&self.documents.get(control.document)?.id, control.node))
    }

    /// Whether the two have the same address, text, controls and scroll position.
    pub fn reads_like(&self, other: &Self) -> bool {
        let place = |snapshot: &Self| {
            let top = snapshot.documents.first().map(|top| (top.id.clone(), top.url.clone()));
            (top, snapshot.title.clone(), snapshot.scroll.x, snapshot.scroll.y)
        };
        let facts = |line: &Line| (line.hash, line.layer, line.position);
        place(self) == place(other) && self.lines.iter().map(facts).eq(other.lines.iter().map(facts))
    }

    /// Hash of the lines that are on screen.
    pub fn screen_hash(&self) -> u64 {
        let on_screen = self.uncovered().filter(|(_, line)| line.position == Position::OnScreen);
        on_screen.fold(Fnv1a::new(), |hash, (_, line)| hash.number(line.hash)).0
    }

    /// The text of each line, without its controls. For the capture of a toast.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.lines.iter().filter_map(|line| self.own_text(line))
    }

    /// As [`Self::texts`], of the lines that are marked as messages.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.uncovered().filter(|(_, line)| line.is_message).filter_map(|(_, line)| self.own_text(line))
    }

    /// Whether a status line says this with other figures, as one that counts a table's rows does after each step.
    pub fn has_status_like(&self, text: &str) -> bool {
        let words = |text: &str| text.replace(|it: char| it.is_ascii_digit(), "");
        let statuses = self.lines.iter().filter(|line| line.is_status).filter_map(|line| self.own_text(line));
        text.contains(|it: char| it.is_ascii_digit())
            && statuses.map(|status| words(&status)).any(|it| it == words(text))
    }

    /// Whether the page shows this one of [`Self::texts`]. A short one may be a part of some other text by chance.
    pub fn has_text(&self, wanted: &str) -> bool {
        let word = wanted.trim_end_matches('…').split(' ').max_by_key(|word| word.len()).unwrap_or_default();
        let may_have_it =
            |line: &&Line| line.text.contains(word) || self.controls_on(line).iter().any(|it| it.name.contains(word));
        self.lines.iter().filter(may_have_it).any(|line| {
            let may_be_part = line.is_message || wanted.len() >= MIN_DISTINCT_BYTES;
            self.own_text(line).is_some_and(|text| text == wanted || (may_be_part && text.contains(wanted)))
        })
    }

    pub(crate) fn own_text(&self, line: &Line) -> Option<String> {
        // A toast that a click dismisses is a control, named by its text.
        let whole = self.expand_controls(line, |out, control| {
            out.extend([
                " ",
                if control.role == "clickable" && !control.name_is_guessed { &control.name } else { "" },
                " ",
            ])
        });
        let outside_notes = whole.split(NOTE_START).map(|part| part.rsplit(NOTE_END).next().unwrap_or_default());
        let text = text::clean(&outside_notes.collect::<String>().replace(CELL, " "));
        let text = text.trim_matches([' ', '|', '×']);
        // It is cut between words, as a part of a secret would not be masked.
        let end = text.match_indices(' ').map(|(at, _)| at).find(|&at| at >= MAX_MESSAGE_BYTES);
        let text = end.map_or(text.to_owned(), |end| format!("{}…", &text[..end]));
        (line.kind != LineKind::Note && text.contains(char::is_alphabetic)).then_some(text)
    }
}

impl View<'_> {
    /// The control that has the focus, as a line of the view.
    pub fn focus(&mut self) -> Option<String> {
        let pages = self.pages("", std::iter::once(Draft::in_context(self.snapshot, self.snapshot.focus()?)));
        Some(self.render_first_page(&pages).body)
    }

    /// Whether the control with this number, which `then` was, is drawn otherwise though it reads the same.
    pub fn has_other_look(&self, number: ControlNumber, then: &Control) -> bool {
        let index = (0..self.binding.len()).find(|&index| self.known_number(index) == Some(number));
        index.and_then(|index| self.snapshot.controls.get(index)).is_some_and(|now| {
            now.hash() == then.hash() && now.look.zip(then.look).is_some_and(|(now, then)| now != then)
        })
    }
}

impl Snapshot {
    pub fn control_at(&self, document: &DocumentId, node: NodeId) -> Option<&Control> {
        let is_there = |control: &&Control| self.documents.get(control.document).is_some_and(|it| it.id == *document);
        self.controls.iter().filter(|control| control.node == node).find(is_there)
    }
}
