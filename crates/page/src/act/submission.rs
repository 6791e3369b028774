//! Tells whether a press or Enter would pay, delete, send or publish.

use crate::page::{Page, Target};
use gate::consequence::is_irreversible;
use host::PageError;
use protocol::act::{PreviewSubmission, SubmissionPreview};

/// How a call may set off something that cannot be undone.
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
    /// Accepts a dialog with this message.
    Confirm(String),
}

/// `Some` if the gesture on this element would. It holds the names and values of the fields that would go with it.
pub async fn irreversible_submission(
    page: &Page,
    target: &Target,
    gesture: &Gesture,
) -> Result<Option<Vec<(String, String)>>, PageError> {
    if target.is_frame() {
        return Ok(None);
    }
    let by_name = is_irreversible(&target.record.role, &target.record.name);
    // A field passes Enter on to its form's button, and a mere wrapper passes a press on to the button in it.
    let may_pass_on = match gesture {
        Gesture::Enter => target.record.role != "searchbox",
        Gesture::Press => target.record.number.is_none(),
        Gesture::TypedSpace => false,
        Gesture::None | Gesture::Confirm(_) => return Ok(None),
    };
    if !(by_name || may_pass_on) || !page.is_readable(&target.origin) {
        return Ok(by_name.then(Vec::new));
    }
    let SubmissionPreview { buttons, values } =
        page.browser().ask_at(&target.address, PreviewSubmission(target.address.node)).await?;
    let by_button = may_pass_on && buttons.iter().any(|name| is_irreversible("button", name));
    Ok((by_name || by_button).then_some(values))
}
