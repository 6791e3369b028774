//! A step, with what its page shows of it.

use super::identifiers::{List, Words, is_in};
use super::request::Request;
use super::{labels, links};
use host::RequestBody;
use protocol::capture::MASK;
use protocol::cards::Consequence::{self, Delete, Publish, Send, Unspecified};
use protocol::submission::{FormField, SubmissionPreview, Trigger};
use url::{Position, Url};

/// Controls with these roles never pay or delete by themselves, whatever they are called. A button pressed later does.
const PASSIVE_ROLES: List = "textbox searchbox combobox listbox spinbutton slider checkbox radio switch tab treeitem row pane frame columnheader";
/// In a longer dialog, a verb may have nothing to do with the button that is pressed.
const MAX_QUESTION_CHARS: usize = 400;

/// How a step may set something off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Gesture {
    #[default]
    None,
    /// A click on the element, or a key that presses it.
    Press,
    /// A space that is typed into the element. It presses a button, and is only text to a field.
    TypedSpace,
    /// Enter on the element, which may press the button of its form.
    Enter,
    /// Chooses the option with this label.
    Choose(String),
    /// Drops the element on the one with this name.
    DropOn(String),
    /// Accepts a dialog with this message.
    Confirm(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub gesture: Gesture,
    /// Of the element. After [`Gesture::Confirm`], these and `page` are of the step that raised the dialog.
    pub role: String,
    pub name: String,
    pub page: SubmissionPreview,
    /// The names and identifiers of the controls that were used before it, on its page.
    pub used_before: Vec<String>,
}

impl Step {
    /// The request that the browser would make for it, unless a script steps in.
    pub fn request(&self) -> Option<Request> {
        let SubmissionPreview { trigger, method, address, fields, .. } = &self.page;
        let is_set_off = match trigger {
            Trigger::Link | Trigger::SubmitButton => self.presses(),
            Trigger::FormField => self.gesture == Gesture::Enter,
            Trigger::Nothing | Trigger::TextArea => false,
        };
        let url = Url::parse(address).ok().filter(|url| is_set_off && matches!(url.scheme(), "http" | "https"))?;
        let sent = fields.iter().filter(|field| *trigger != Trigger::Link && !field.name.is_empty());
        let sent = sent.filter_map(|field| Some((field.name.clone(), field.value.clone()?))).collect();
        let method = if method.is_empty() { "GET" } else { method };
        Some(Request::new(method, url, &[], &RequestBody::Fields(sent)))
    }

    /// The labels and values of the fields that go with it, as the user sees them. Edited ones come first.
    /// Before them, with no label, is what the page asks.
    pub fn values(&self) -> Vec<(String, String)> {
        let mut fields: Vec<_> = self.page.fields.iter().filter(|field| !field.is_button()).collect();
        fields.sort_by_key(|field| !field.is_edited);
        let labelled = |field: &FormField| {
            let is_filled = field.value.is_some() && field.shown.as_ref().is_some_and(|it| !it.trim().is_empty());
            let label = if field.label.is_empty() { &field.name } else { &field.label };
            Some((label.clone(), field.shown.clone().filter(|_| is_filled || field.is_edited)?))
        };
        let question = self.question().map(|question| (String::new(), question.to_owned()));
        question.into_iter().chain(fields.into_iter().filter_map(labelled)).collect()
    }

    /// The start of what the page says around the control, if it says anything.
    pub fn nearby_words(&self) -> Option<String> {
        Some(view::shorten(&self.page.surroundings, MAX_QUESTION_CHARS).into_owned()).filter(|words| !words.is_empty())
    }

    /// Takes in text that the step types into its field before it presses Enter.
    pub fn type_text(&mut self, text: &str, replaces: bool) {
        for field in self.page.fields.iter_mut().filter(|field| field.is_target) {
            field.is_edited = true;
            for held in field.value.iter_mut().chain(&mut field.shown) {
                *held = match () {
                    () if field.kind == "password" => MASK.to_owned(),
                    () if replaces => text.to_owned(),
                    () => format!("{held}{}", text.trim_end_matches(['\n', '\r'])),
                };
            }
        }
    }

    /// Whether a write is just what one would expect of it.
    pub fn explains(&self, request: &Request) -> bool {
        self.says_it_writes() || self.submits_to(&request.url)
    }

    pub(super) fn submits_to(&self, url: &Url) -> bool {
        self.request().is_some_and(|own| own.url[..Position::AfterPath] == url[..Position::AfterPath])
    }

    fn presses(&self) -> bool {
        match self.gesture {
            Gesture::Press | Gesture::Enter | Gesture::DropOn(_) => true,
            Gesture::TypedSpace => self.page.trigger != Trigger::Link,
            Gesture::None | Gesture::Choose(_) | Gesture::Confirm(_) => false,
        }
    }

    /// The names of the buttons that it presses: its own, or those that a field or a wrapper passes it on to.
    fn button_names(&self) -> impl Iterator<Item = &str> {
        let is_button = !is_in(PASSIVE_ROLES, &self.role);
        let passes_on = match self.gesture {
            Gesture::Enter => self.role != "searchbox",
            Gesture::Press => is_button,
            Gesture::Confirm(_) => true,
            Gesture::None | Gesture::TypedSpace | Gesture::Choose(_) | Gesture::DropOn(_) => false,
        };
        let own = (is_button && (self.presses() || self.has_confirmed())).then_some(self.name.as_str());
        own.into_iter().chain(self.page.buttons.iter().map(String::as_str).filter(move |_| passes_on))
    }

    pub(super) fn button_name(&self) -> &str {
        self.button_names().next().unwrap_or_default()
    }

    pub(super) fn has_confirmed(&self) -> bool {
        matches!(self.gesture, Gesture::Confirm(_))
    }

    pub(super) fn says_it_writes(&self) -> bool {
        labels::saves(self.button_name()) || labels::of_button(self.button_name()).is_some()
    }

    pub(super) fn is_warned_of(&self) -> bool {
        labels::of_warning(&self.page.surroundings).is_some() && !self.says_it_reads()
    }

    /// Whether rows of a list were ticked, and nothing else was entered that could be saved.
    pub(super) fn only_picks_rows(&self) -> bool {
        let mut edited = self.page.fields.iter().filter(|field| field.is_edited).peekable();
        let is_row = |field: &FormField| field.kind == "checkbox" && field.name.ends_with("[]");
        edited.peek().is_some() && edited.all(is_row) && !self.says_it_writes()
    }

    pub(super) fn says_it_reads(&self) -> bool {
        let applies_reading = labels::agrees(self.button_name())
            && self.page.fields.iter().any(|it| lists_actions(it) && it.shown.as_deref().is_some_and(labels::reads));
        self.role == "searchbox" || labels::reads(self.button_name()) || applies_reading
    }

    /// What the page has asked, or will ask, about it.
    fn question(&self) -> Option<&str> {
        let page = &self.page;
        let is_question = page.is_in_dialog && page.surroundings.chars().count() <= MAX_QUESTION_CHARS;
        let question = match &self.gesture {
            Gesture::Confirm(message) => message,
            _ if !self.presses() => return None,
            _ if is_question && page.confirmation.is_empty() => &page.surroundings,
            _ => &page.confirmation,
        };
        Some(question.as_str()).filter(|question| !question.is_empty())
    }

    /// What the page says that the step does, clearly enough to ask before it. That catches what no request shows: a
    /// message that leaves by WebSocket, or data that the page keeps itself.
    pub(super) fn announced_consequence(&self) -> Option<Consequence> {
        match &self.gesture {
            Gesture::Confirm(message) => return labels::of_question(message),
            Gesture::DropOn(name) if labels::of_button(name) == Some(Delete) => return Some(Delete),
            _ if self.page.opens_popup && self.page.trigger != Trigger::SubmitButton && self.role != "combobox" => {
                return None;
            }
            _ => {}
        }
        let page = &self.page;
        if page.trigger == Trigger::Link && !(page.is_in_dialog && page.address.contains('#')) {
            let is_only_a_form = self.request().is_some_and(|request| links::leads_to_a_form(&request, Some(self)));
            let by_name = labels::of_link(&self.name).filter(|_| self.presses() && !is_only_a_form);
            return by_name.or_else(|| self.question().filter(|_| !page.is_in_dialog).and_then(labels::of_question));
        }
        // Should Enter submit such a form after all, the request is held.
        if page.trigger == Trigger::TextArea && page.method.eq_ignore_ascii_case("post") {
            return None;
        }
        let has_text = page.fields.iter().any(|field| field.is_edited);
        let is_meant = |name: &str, consequence| {
            has_text || !(matches!(consequence, Send | Publish) && labels::begins_something(name))
        };
        let by_name = self.button_names().find_map(|name| labels::of_button(name).filter(|it| is_meant(name, *it)));
        let agrees = self.button_names().next().is_some_and(labels::agrees);
        let by_question =
            || self.question().filter(|_| agrees || !page.confirmation.is_empty()).and_then(labels::of_question);
        by_name.or_else(by_question).or_else(|| self.chosen_action().filter(|_| agrees))
    }

    /// What a write most likely does if it follows from this step.
    pub(super) fn implied_consequence(&self, request: &Request) -> Option<Consequence> {
        let page = &self.page;
        if let Gesture::Choose(label) | Gesture::DropOn(label) = &self.gesture {
            return labels::of_button(label);
        }
        if self.button_names().next().is_none() && !self.has_confirmed() && self.gesture != Gesture::Enter {
            return None;
        }
        // What the next page sends has nothing to do with the name of the link to it. One that stays is a button.
        let stays =
            page.address.contains('#') || page.is_in_dialog || (!request.is_read() && self.submits_to(&request.url));
        if page.trigger == Trigger::Link && page.method.is_empty() && !self.has_confirmed() && !stays {
            return labels::of_link(&self.name).filter(|_| !page.page_has_token);
        }
        let name = self.button_name();
        let by_name = || {
            self.button_names()
                .find_map(labels::of_button)
                .or(labels::removes(name).then_some(Delete).filter(|_| !page.is_in_dialog))
        };
        let by_question = || self.question().filter(|_| !labels::declines(name)).and_then(labels::of_question);
        let by_page =
            || labels::of_warning(&page.surroundings).filter(|_| !labels::declines(name) && !labels::saves(name));
        let blanks = || {
            let is_emptied =
                |field: &FormField| field.is_edited && field.value.as_ref().is_some_and(|it| it.trim().is_empty());
            page.fields.iter().any(|field| field.kind == "textarea" && is_emptied(field)).then_some(Delete)
        };
        // A page that stops to ask, in whatever language, thinks that the step matters.
        let asks = self.has_confirmed() || !page.confirmation.is_empty();
        let by_asking = || (asks && !self.question().is_some_and(labels::saves)).then_some(Unspecified);
        let by_option = || self.chosen_action();
        by_name()
            .or_else(by_question)
            .or_else(by_option)
            .or_else(|| self.by_identifiers())
            .or_else(by_page)
            .or_else(blanks)
            .or_else(by_asking)
    }

    /// What the option that is chosen in a list of actions does.
    fn chosen_action(&self) -> Option<Consequence> {
        let mut lists =
            self.page.fields.iter().filter(|it| lists_actions(it) || (it.kind == "select-one" && it.is_edited));
        lists.find_map(|field| {
            let by_value = || field.value.as_deref().map(Words::of).filter(|it| it.0.len() <= 2)?.consequence();
            labels::of_button(field.shown.as_deref()?).or_else(by_value)
        })
    }

    fn by_identifiers(&self) -> Option<Consequence> {
        // A class such as `invalid:ring-destructive` is for some other state.
        let identifiers = self.page.identifiers.split(' ').filter(|it| !it.contains([':', '/'])).map(Words::of);
        identifiers
            .filter_map(|words| {
                let by_verb = words.without("block drop").consequence();
                by_verb.or(words.has("danger destructive").then_some(Unspecified))
            })
            .max()
    }
}

fn lists_actions(field: &FormField) -> bool {
    let says_so = |name: &String| Words::of(name).has("action actions bulk operation");
    field.kind == "select-one" && (says_so(&field.name) || says_so(&field.label))
}
