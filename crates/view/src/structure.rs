//! Lists a page's frames, shadow roots and marked elements, which ordinary views do not point out.

use crate::control::Frame;
use crate::draft::{Detail, Draft};
use crate::paging::Pages;
use crate::text;
use crate::view::View;

impl View<'_> {
    /// The rendered frames, each indented under its parent.
    pub fn frames(&self) -> Pages {
        let snapshot = self.snapshot;
        let drafts = snapshot.controls.iter().enumerate().filter_map(|(index, control)| {
            let (frame, mut draft) = (control.frame.as_ref()?, Draft::of_control(snapshot, index, Detail::Brief));
            draft.text.insert_str(0, &"  ".repeat(snapshot.documents.get(control.document)?.path.len()));
            draft.text.push_str(&format!(" size={}x{}", control.rect.width(), control.rect.height()));
            if let Frame::Read(document) = frame {
                draft
                    .text
                    .extend([" url=", &text::quote(&text::shorten(&snapshot.documents.get(*document)?.url, 200))]);
            }
            Some(draft)
        });
        self.pages_or(&self.heading(), drafts, "The page shows no frames.")
    }

    /// Each shadow root's host and mode, and what it renders.
    pub fn shadow_roots(&self) -> Pages {
        let snapshot = self.snapshot;
        let mut hosts = snapshot.blocks.iter().filter_map(|block| Some((block, block.shadow.as_ref()?))).peekable();
        let (mut drafts, mut open) = (Vec::new(), Vec::new());
        for index in 0..=snapshot.lines.len() {
            let indent = |depth: usize| "  ".repeat(depth.min(8));
            open.retain(|&end| end > index);
            while let Some((block, shadow)) = hosts.next_if(|(block, _)| block.lines.start <= index) {
                let mode = if shadow.closed { "closed" } else { "open" };
                drafts.push(Draft::from(format!(
                    "{}<{}> {mode} shadow root",
                    indent(open.len()),
                    text::escape_syntax(&shadow.host)
                )));
                open.extend((block.lines.end > index).then_some(block.lines.end));
            }
            if let Some(line) = snapshot.lines.get(index).filter(|_| !open.is_empty()) {
                let mut draft = Draft::of_line(snapshot, line, Detail::Brief);
                draft.text.insert_str(0, &indent(open.len()));
                drafts.push(draft);
            }
        }
        self.pages_or(&self.heading(), drafts.into_iter(), "The page renders no shadow roots.")
    }

    /// The elements that the capture marked.
    pub fn list_marked(&self) -> Pages {
        let drafts: Vec<_> = self.marked().into_iter().map(|hit| self.hit_draft(hit)).collect();
        self.pages(&format!("Rendered elements that match: {}.", drafts.len()), drafts.into_iter())
    }
}
