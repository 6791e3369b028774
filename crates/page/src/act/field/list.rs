//! Chooses from lists that the page draws itself: combo boxes, list boxes and radio groups.

use super::meaning::{ValueMatch, compare_value};
use super::{DIFFERS, choice, refuse};
use crate::act::Action;
use crate::act::pointer::Click;
use crate::act::target::Control;
use crate::act::typing::{Caret, Keyboard};
use crate::error::ActionError;
use host::{PageError, quote};
use protocol::act::{AssignField, Choice, Field, FieldKind, Scroll, ScrollMotion};
use protocol::ids::NodeId;
use protocol::page::NodeAddress;

/// How long a list that renders only what is in view is paged through.
const PAGING_TIMEOUT_MS: u64 = 30_000;
/// How long a search may take to begin. A page's own delay is not always among the timers that settling sees.
const SEARCH_START_TIMEOUT_MS: u64 = 1_200;
const POLL_MS: u32 = 100;

impl Action<'_> {
    pub(super) async fn set_group(
        &mut self,
        control: &mut Control,
        field: Field,
        value: &str,
    ) -> Result<String, ActionError> {
        let choice = self.find_choice(control, field.choices, value).await?.map_err(|why| refuse(control, &why))?;
        if choice.selected {
            Ok(format!("{} was chosen already.", quote(&choice.label)))
        } else {
            self.choose(control, &choice).await
        }
    }

    pub(super) async fn set_combo(
        &mut self,
        control: &mut Control,
        mut field: Field,
        value: &str,
    ) -> Result<String, ActionError> {
        if field.choices.is_empty() || field.closed {
            self.click(control, Click::PLAIN).await?;
            field = self.read_back(control).await?;
        }
        let editable = matches!(field.kind, FieldKind::Combo { editable: true, .. });
        let offered = field.choices.clone();
        let search_box = field.search_box.filter(|_| choice::exact(&offered, value).is_none());
        if editable && choice::exact(&offered, value).is_none() {
            self.replace_text(control, &field, value).await?;
            field = self.search_results(control, value).await?;
        } else if let Some(search_box) = search_box {
            // A server may search only a part of what the label shows, such as the city in "Paris, France".
            let first_word = value.split([' ', ',']).next().filter(|word| word.len() > 1 && *word != value);
            for words in std::iter::once(value).chain(first_word) {
                self.type_search(control, search_box, words).await?;
                field = self.search_results(control, value).await?;
                if field.choices.iter().any(|choice| !choice.disabled) {
                    break;
                }
            }
        }
        if field.choices.is_empty() && offered.is_empty() && search_box.is_none() {
            return match editable && compare_value(&field.value, value, &field.language) != ValueMatch::Other {
                true => Ok(format!("Typed into {control}. It offered no options.")),
                false => Err(refuse(control, "it showed no options. If it opened something, use click_ax there.")),
            };
        }
        let why = match self.find_choice(control, field.choices.clone(), value).await? {
            Ok(choice) => return self.choose(control, &choice).await,
            Err(_) if search_box.is_some() && field.choices.is_empty() && offered.is_empty() => {
                "its search found no such option.".to_owned()
            }
            Err(_) if field.choices.is_empty() => choice::no_such(&offered, value),
            Err(why) => why,
        };
        if editable {
            // A field that only suggests keeps any text when it is left. One that needs a choice clears it.
            let address = control.address();
            self.browser.ask_at(&address, AssignField::Commit(address.node)).await?;
            self.mark_changed();
            let left = self.read_back(control).await?;
            if field.choices.is_empty() && compare_value(&left.value, value, &left.language) != ValueMatch::Other {
                return Ok(format!("Typed into {control}. No option was chosen: {why}"));
            }
            return Err(ActionError::Failed(format!("The text is typed into {control}, but {why}")));
        }
        // An open list would cover the next control.
        self.press_named(&Keyboard::of(control), "Escape").await?;
        Err(refuse(control, &why))
    }

    pub(super) async fn type_search(
        &mut self,
        control: &Control,
        node: NodeId,
        words: &str,
    ) -> Result<(), ActionError> {
        let keyboard = self.focus(control, node, Caret::OverAll).await?;
        self.insert(&keyboard, words).await
    }

    /// The field once its list has an option for `value`, or has had the time to get one.
    async fn search_results(&mut self, control: &mut Control, value: &str) -> Result<Field, ActionError> {
        let deadline = self.operator.now_ms() + SEARCH_START_TIMEOUT_MS;
        loop {
            let field = self.read_back(control).await?;
            let is_offered = |choice: &Choice| !choice.disabled && choice::has_words(&choice.label, value);
            if field.choices.iter().any(is_offered) || self.operator.now_ms() > deadline {
                return Ok(field);
            }
            self.operator.pause(POLL_MS).await;
            self.settled = None;
        }
    }

    /// The choice that `value` names, or else why there is none. Pages through a list that renders only a part.
    async fn find_choice(
        &mut self,
        control: &mut Control,
        mut rendered: Vec<Choice>,
        value: &str,
    ) -> Result<Result<Choice, String>, ActionError> {
        let deadline = self.operator.now_ms() + PAGING_TIMEOUT_MS;
        let mut seen = rendered.clone();
        // A partial match is accepted only after every label has been seen. A second pass then scrolls to that label.
        let mut wanted = value.to_owned();
        for _ in 0..2 {
            let (mut motion, mut pane) = (ScrollMotion::PercentDown(0), rendered.first().map(|choice| choice.node));
            while choice::exact(&rendered, &wanted).is_none() && self.operator.now_ms() < deadline {
                let Some(node) = pane else { break };
                if !self.is_in_pane(control, node).await? {
                    break;
                }
                let scrolled =
                    self.browser.ask_at(&control.address(), Scroll { node: pane, motion: motion.clone() }).await?;
                if !scrolled.moved && motion != ScrollMotion::PercentDown(0) {
                    break;
                }
                self.settled = None;
                rendered = self.read_back(control).await?.choices;
                let fresh: Vec<_> =
                    rendered.iter().filter(|new| seen.iter().all(|old| old.label != new.label)).cloned().collect();
                seen.extend(fresh);
                (motion, pane) = (ScrollMotion::Step(0, 1), scrolled.pane);
            }
            match choice::pick(&seen, &wanted) {
                Ok(picked) => wanted.clone_from(&picked.label),
                Err(why) => return Ok(Err(why)),
            }
            if let Some(choice) = choice::exact(&rendered, value).or_else(|| choice::exact(&rendered, &wanted)) {
                return Ok(Ok(choice.clone()));
            }
        }
        Ok(Err(format!("{} left the list before it could be chosen.", quote(&wanted))))
    }

    /// Whether scrolling at this node would move a pane, and not the page.
    pub(super) async fn is_in_pane(&self, control: &Control, node: NodeId) -> Result<bool, PageError> {
        let still = Scroll { node: Some(node), motion: ScrollMotion::Stay };
        Ok(self.browser.ask_at(&control.address(), still).await?.pane.is_some())
    }

    async fn choose(&mut self, control: &mut Control, choice: &Choice) -> Result<String, ActionError> {
        let label = quote(&choice.label);
        let mut clicked = self.click_part(&NodeAddress { node: choice.node, ..control.address() }).await;
        // Scrolling an option into view can make its list render it anew.
        if clicked == Err(PageError::Stale)
            && let Some(again) = choice::exact(&self.inspect(control).await?.choices, &choice.label)
        {
            clicked = self.click_part(&NodeAddress { node: again.node, ..control.address() }).await;
        }
        if clicked?.is_err() {
            return Err(refuse(control, &format!("its option {label} is covered or out of reach.")));
        }
        let after = self.read_back(control).await?;
        let marked = choice::exact(&after.choices, &choice.label).is_some_and(|choice| choice.selected);
        match after.kind {
            _ if marked => Ok(format!("Chose {label} in {control}.")),
            FieldKind::Combo { .. } if choice::shows(&after.value, choice) => {
                Ok(format!("Chose {label} in {control}."))
            }
            FieldKind::Radio => Err(ActionError::Failed(format!("{label} was clicked and is not chosen. {DIFFERS}"))),
            _ => Err(ActionError::Unknown(format!("Clicked {label}, but {control} does not show it as chosen."))),
        }
    }
}
