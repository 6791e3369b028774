//! Chooses from a dropdown that has no ARIA. Its options are the texts that appear when it is clicked.

use super::{choice, refuse};
use crate::act::pointer::Click;
use crate::act::target::Control;
use crate::act::{Action, preview_step};
use crate::error::ActionError;
use crate::page::Target;
use gate::{Gesture, Impact};
use host::quote;
use protocol::act::{Choice, Scroll, ScrollMotion};
use protocol::capture::Mark;
use protocol::page::NodeAddress;
use std::rc::Rc;
use view::Snapshot;

/// How far a list that renders only what is in view is paged through.
const MAX_PAGES: usize = 50;

/// The page with the list closed, and with it open.
struct Opened {
    closed: Rc<Snapshot>,
    open: Rc<Snapshot>,
}

impl Opened {
    fn options(&self, control: &Control) -> Vec<Choice> {
        let texts = self.open.texts_new_since(&self.closed, &control.target.address.document).into_iter();
        let options = texts.filter(|text| text.is_new_element);
        options.map(|text| Choice { node: text.node, label: text.text, ..Choice::default() }).collect()
    }
}

impl Action<'_> {
    pub(super) async fn set_drawn(&mut self, control: &mut Control, value: &str) -> Result<String, ActionError> {
        if self.is_irreversible(&control.target).await? {
            return Err(super::not_a_field(control));
        }
        let mut list = self.open_drawn(control).await?;
        // One new text is as likely the answer to an action, which a second click would repeat.
        if let options @ ([] | [_]) = &list.options(control)[..]
            && choice::exact(options, value).is_none()
        {
            return Err(refuse(control, "it was clicked and showed no options."));
        }
        let picked = match self.find_drawn(control, &mut list, value).await? {
            Ok(picked) => picked,
            Err(why) => {
                // An open list would cover the next control. Escape could close a dialog around it instead. If this
                // click fails, the report shows the list.
                self.click_part(&control.address()).await.ok();
                return Err(refuse(control, &why));
            }
        };
        let (label, mut option) = (quote(&picked.label), control.target.clone());
        (option.address.node, option.record.role, option.record.name) =
            (picked.node, "clickable".into(), picked.label.clone());
        if self.is_irreversible(&option).await? {
            return Err(refuse(control, &format!("{label} is an action. The list is open: use click_ax on it.")));
        }
        if self.click_part(&option.address).await?.is_err() {
            return Err(refuse(control, &format!("its option {label} is covered or out of reach.")));
        }
        self.settle().await;
        match self.shows_drawn(control, &list, &picked).await? {
            true => Ok(format!("Chose {label} in {control}.")),
            false => Err(ActionError::Unknown(format!("Clicked {label}, but {control} does not show it as chosen."))),
        }
    }

    /// The gate judged this call as a choice. What it would ask about as a click is left to a call that clicks.
    async fn is_irreversible(&self, target: &Target) -> Result<bool, ActionError> {
        Ok(Impact::of_step(&preview_step(self.page, target, &Gesture::Press).await?).consequence().is_some())
    }

    async fn texts(&mut self) -> Result<Rc<Snapshot>, ActionError> {
        self.page.snapshot(Some(Mark::TextHolders)).await
    }

    async fn open_drawn(&mut self, control: &mut Control) -> Result<Opened, ActionError> {
        let closed = self.texts().await?;
        self.click(control, Click::PLAIN).await?;
        self.settle().await;
        let list = Opened { closed, open: self.texts().await? };
        let reversed = Opened { closed: list.open.clone(), open: list.closed.clone() };
        if reversed.options(control).len() <= list.options(control).len() {
            return Ok(list);
        }
        // It was open already, and the click has closed it.
        self.click(control, Click::PLAIN).await?;
        self.settle().await;
        Ok(Opened { open: self.texts().await?, ..reversed })
    }

    /// The option that `value` names, or else why there is none. Uses the list's search box, or pages through it.
    async fn find_drawn(
        &mut self,
        control: &Control,
        list: &mut Opened,
        value: &str,
    ) -> Result<Result<Choice, String>, ActionError> {
        let mut seen = list.options(control);
        let search = list.open.text_field_new_since(&list.closed, &control.target.address.document);
        if let Some(search) = search.filter(|_| choice::exact(&seen, value).is_none()) {
            self.type_search(control, search, value).await?;
            self.settle().await;
            list.open = self.texts().await?;
            let found = list.options(control);
            return Ok(choice::pick(&found, value).cloned().map_err(|why| match choice::pick(&seen, value) {
                Err(among_all) if found.len() <= 1 => among_all,
                _ => why,
            }));
        }
        for _ in 0..MAX_PAGES {
            let rendered = list.options(control);
            let Some(middle) = rendered.get(rendered.len() / 2) else { break };
            if let Some(choice) = choice::exact(&rendered, value) {
                return Ok(Ok(choice.clone()));
            }
            let step = Scroll { node: Some(middle.node), motion: ScrollMotion::Step(0, 1) };
            if !self.is_in_pane(control, middle.node).await?
                || !self.browser.ask_at(&control.address(), step).await?.moved
            {
                break;
            }
            self.settled = None;
            self.settle().await;
            list.open = self.texts().await?;
            let mut fresh = list.options(control);
            fresh.retain(|new| seen.iter().all(|old| old.label != new.label));
            seen.extend(fresh);
        }
        let rendered = list.options(control);
        Ok(choice::pick(&seen, value).and_then(|picked| {
            let out_of_view = || format!("give the whole label, {}.", quote(&picked.label));
            choice::exact(&rendered, &picked.label).cloned().ok_or_else(out_of_view)
        }))
    }

    /// Whether the dropdown shows the option: in its own text or, if it was drawn anew, in what has replaced it.
    async fn shows_drawn(
        &mut self,
        control: &mut Control,
        list: &Opened,
        picked: &Choice,
    ) -> Result<bool, ActionError> {
        let NodeAddress { document, .. } = control.address();
        let shown = match self.inspect(control).await {
            Ok(field) => field.value,
            Err(_) => {
                let texts = self.texts().await?.texts_new_since(&list.closed, &document);
                texts.into_iter().map(|text| text.text).collect::<Vec<_>>().join(" ")
            }
        };
        // The text of a list that is still open has every label, and "Email digest" has "Email".
        let others: Vec<_> = list.options(control).into_iter().filter(|it| it.label != picked.label).collect();
        let is_shown = |option: &Choice| choice::has_words(&shown, &option.label);
        Ok(is_shown(picked)
            && (others.is_empty() || !others.iter().all(is_shown))
            && !others.iter().any(|other| is_shown(other) && choice::has_words(&other.label, &picked.label)))
    }
}
