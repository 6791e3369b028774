//! Presses keys and types text, wherever the focus is, as long as that is on a site that the gate saw.

use super::keys::{self, Chord};
use super::target::{Control, HitElement};
use super::writing::{Editor, with_plain_line_breaks};
use super::{Action, delivered};
use crate::error::ActionError;
use crate::text::{Change, apply};
use gate::{Gesture, Impact};
use protocol::act::{Focus, InspectField, PointerPurpose};
use protocol::ids::{FrameId, NodeId, Origin};
use protocol::input::{Input, Key};
use protocol::page::NodeAddress;
use protocol::text::TextKind;

/// Of a longer text, only this much at its end is typed key by key.
const MAX_KEYS: usize = 200;

const NO_LINE_BREAK: &str =
    "Nothing was typed, as no line break can go there. Type without it, and send with press_keys Enter.";

/// Where typing begins in a field that is given the focus.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caret {
    AtEnd,
    OverAll,
}

/// Where keys may go.
#[derive(Clone)]
pub struct Keyboard {
    origins: Vec<Origin>,
    /// The frame in which the action gave a control the focus.
    home: Option<FrameId>,
}

impl Keyboard {
    pub fn at_focus(origins: Vec<Origin>) -> Self {
        Self { origins, home: None }
    }

    pub(super) fn of(control: &Control) -> Self {
        Self { origins: vec![control.target.origin.clone()], home: Some(control.target.address.frame) }
    }
}

impl Action<'_> {
    /// The element with the focus, and whether trusted keys would go there.
    async fn focused(&mut self, keyboard: &Keyboard) -> Result<(HitElement, bool), ActionError> {
        let from_top = HitElement::find(self.browser, self.tab(), FrameId::TOP, None).await;
        let (place, trusted) = match keyboard.home {
            // In a tab without the focus, the outer frames may not learn that an inner one has taken it.
            Some(home) if !from_top.as_ref().is_ok_and(|place| place.address.frame == home) => {
                (HitElement::find(self.browser, self.tab(), home, None).await?, false)
            }
            _ => (from_top?, true),
        };
        let place = place.confine_to(&keyboard.origins)?;
        self.watch(place.address.frame).await?;
        Ok((place, trusted))
    }

    /// Sends one key's inputs. A dialog or a navigation that they set off shows when the next key is tried.
    async fn send_key_inputs(&mut self, keyboard: &Keyboard, inputs: &[Input]) -> Result<(), ActionError> {
        let (place, trusted) = self.focused(keyboard).await?;
        self.mark_changed();
        Ok(delivered(self.send_inputs(&place.address, trusted.then_some(inputs), inputs).await)?)
    }

    async fn chord(&mut self, keyboard: &Keyboard, chord: &Chord) -> Result<(), ActionError> {
        let (down, up) = chord.strokes();
        self.send_key_inputs(keyboard, &[down, up].concat()).await
    }

    /// With `judged`, the element that the gate saw, stops before a key that would do something irreversible elsewhere.
    async fn press_keys(
        &mut self,
        keyboard: &Keyboard,
        chords: &[Chord],
        judged: Option<&NodeAddress>,
    ) -> Result<(), ActionError> {
        for (place, chord) in chords.iter().enumerate() {
            // A key may open a menu or dialog that the next key is meant for, so the page is given time for that.
            if place > 0 && self.poll_activity().await?.busy && chords.get(place - 1) != Some(chord) {
                self.settle().await;
            }
            if let Some(judged) = judged.filter(|_| place > 0) {
                self.stop_if_irreversible(judged, chord).await?;
            }
            self.chord(keyboard, chord).await?;
        }
        Ok(())
    }

    /// The gate saw only the control that had the focus at first, and earlier keys may have moved that.
    async fn stop_if_irreversible(&mut self, judged: &NodeAddress, chord: &Chord) -> Result<(), ActionError> {
        let gesture = match keys::text_of(std::slice::from_ref(chord)).as_str() {
            "\n" => Gesture::Enter,
            " " => Gesture::Press,
            _ => return Ok(()),
        };
        let (_, now) = HitElement::resolve(self.page, None).await?;
        if now.address == *judged {
            return Ok(());
        }
        if Impact::of_step(&super::preview_step(self.page, &now, &gesture).await?).consequence().is_some() {
            let text = "Stopped before Enter or Space: where the focus now is, that cannot be undone. Press it in a call of its own.";
            return Err(ActionError::Failed(text.to_owned()));
        }
        Ok(())
    }

    /// For keys that the model chose. `judged` had the focus when the gate let the call through.
    pub async fn press_checked(
        &mut self,
        keyboard: &Keyboard,
        judged: &NodeAddress,
        names: &str,
    ) -> Result<(), ActionError> {
        self.press_keys(keyboard, &keys::parse(names).map_err(ActionError::Failed)?, Some(judged)).await
    }

    pub async fn press_named(&mut self, keyboard: &Keyboard, names: &str) -> Result<(), ActionError> {
        self.press_keys(keyboard, &keys::parse(names).map_err(ActionError::Failed)?, None).await
    }

    /// Puts text in at once, as an input method does, between the key events that pages listen for.
    pub(super) async fn insert(&mut self, keyboard: &Keyboard, text: &str) -> Result<(), ActionError> {
        let key = Key { key: "Unidentified".to_owned(), ..Key::default() };
        self.send_key_inputs(keyboard, &[Input::KeyDown(key.clone()), Input::Text(text.to_owned()), Input::KeyUp(key)])
            .await
    }

    /// Returns a remark for the model if the text may not have gone where it was meant to.
    pub async fn type_text(&mut self, keyboard: &Keyboard, text: &str) -> Result<&'static str, ActionError> {
        let HitElement { address: first, editable, .. } = self.focused(keyboard).await?.0;
        let text = with_plain_line_breaks(text);
        let field = if editable { Some(self.browser.ask_at(&first, InspectField(first.node)).await?) } else { None };
        match field.as_ref().and_then(|field| field.text_kind).zip(field.as_ref()) {
            None | Some((TextKind::SingleLine, _)) if text.contains('\n') => {
                return Err(ActionError::Failed(NO_LINE_BREAK.to_owned()));
            }
            // Key by key, a line break would be Enter, and a code editor would add indents and brackets.
            Some((kind, field)) if !text.is_empty() && (kind == TextKind::Code || text.contains('\n')) => {
                if kind == TextKind::Code {
                    self.operator.reach_code_editors(first.tab, first.frame).await?;
                }
                return self
                    .write_lines(
                        &Editor { address: first, field, keyboard: keyboard.clone(), all_before: String::new() },
                        &text,
                    )
                    .await
                    .map(|()| "");
            }
            _ => {}
        }
        let cut = text.char_indices().rev().nth(MAX_KEYS - 1).filter(|_| editable).map_or(0, |(cut, _)| cut);
        let (bulk, keyed) = text.split_at(cut);
        if !bulk.is_empty() {
            self.insert(keyboard, bulk).await?;
        }
        for character in keyed.chars() {
            if character == ' ' && self.focused(keyboard).await?.0.address != first {
                self.stop_if_irreversible(&first, &Chord::typing(character)).await?;
            }
            // The Tab key would leave the field, and no key types a character of two UTF-16 units.
            match character == '\t' || character.len_utf16() > 1 {
                true => self.insert(keyboard, &character.to_string()).await?,
                false => self.chord(keyboard, &Chord::typing(character)).await?,
            }
        }
        Ok(if editable { "" } else { " No text field had the focus, so the page only got the keys." })
    }

    /// Gives the focus to the field `node` of a control that can be reached.
    pub(super) async fn focus(
        &mut self,
        control: &Control,
        node: NodeId,
        caret: Caret,
    ) -> Result<Keyboard, ActionError> {
        let address = NodeAddress { node, ..control.address() };
        self.browser
            .ask_at(&address, Focus { node, select: caret == Caret::OverAll })
            .await?
            .map_err(|obstacle| control.refusal(&obstacle))?;
        self.settled = None;
        Ok(Keyboard::of(control))
    }

    /// Types at the end of a control's text.
    pub async fn type_into(&mut self, control: &mut Control, text: &str) -> Result<&'static str, ActionError> {
        self.wait_until_reachable(control, PointerPurpose::Hover).await?;
        let field = self.writable_field(control).await?;
        let editor = self.open_editor(control, &field).await?;
        if field.text_kind == Some(TextKind::Code) && !text.is_empty() {
            let old = self.text_in(&editor).await?;
            let addition = [Change { bytes: old.text.len()..old.text.len(), text: with_plain_line_breaks(text) }];
            self.make_changes(&editor, &old, &addition).await?;
            return self.read_back_text(control, &editor, &apply(&old.text, &addition)).await.map(|_| "");
        }
        let before = self.inspect(control).await?.value;
        let remark = self.type_text(&editor.keyboard, text).await?;
        self.settle().await;
        let unchanged = self.inspect(control).await.is_ok_and(|field| field.value == before);
        // A block editor makes a new field for a new line.
        let has_focus = self.focused(&editor.keyboard).await.is_ok_and(|(place, _)| place.address.node == field.node);
        Ok(if unchanged && (has_focus || !text.contains('\n')) && remark.is_empty() {
            " Its text did not change."
        } else {
            remark
        })
    }
}
