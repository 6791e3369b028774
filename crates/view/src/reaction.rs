//! What an action may change that a list of changed lines does not show: the focus, a look, a passing message.

use crate::control::{Control, Frame};
use crate::draft::Draft;
use crate::snapshot::{CELL, CONTROL, Line, LineKind, NOTE_END, NOTE_START, Position, Snapshot};
use crate::text::{self, Fnv1a};
use crate::view::View;
use protocol::ids::{ControlNumber, DocumentId, NodeId};

const MAX_MESSAGE_CHARS: usize = 300;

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
        self.lines.iter().filter_map(own_text)
    }

    /// As [`Self::texts`], of the lines that are marked as messages.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.uncovered().filter(|(_, line)| line.is_message).filter_map(|(_, line)| own_text(line))
    }

    /// Whether one of its messages says the same with other figures, as a status line does after each step.
    pub fn has_later_message_than(&self, earlier: &str) -> bool {
        let words = |text: &str| text.replace(|it: char| it.is_ascii_digit(), "");
        self.messages().any(|message| words(&message).contains(&words(earlier)))
    }

    /// Whether a line holds this one of [`Self::texts`].
    pub fn has_text(&self, wanted: &str) -> bool {
        let longest_word = wanted.split(' ').max_by_key(|word| word.len()).unwrap_or_default().trim_end_matches('…');
        let has_it = |line: &Line| own_text(line).is_some_and(|text| text.contains(wanted));
        self.lines.iter().any(|line| line.text.contains(longest_word) && has_it(line))
            || self.controls.iter().any(|control| control.name.contains(wanted))
    }
}

fn own_text(line: &Line) -> Option<String> {
    let outside_notes = line.text.split(NOTE_START).map(|part| part.rsplit(NOTE_END).next().unwrap_or_default());
    let text = text::clean(&outside_notes.collect::<String>().replace([CONTROL, CELL], " "));
    let text = text.trim_matches([' ', '|', '×']);
    (line.kind != LineKind::Note && text.contains(char::is_alphabetic))
        .then(|| text::shorten(text, MAX_MESSAGE_CHARS).into_owned())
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
