//! Gathers what the page shows of a step, for the gate.

use crate::page::{Page, Target};
use gate::{Gesture, Step};
use host::PageError;
use protocol::submission::{PreviewSubmission, SubmissionPreview};

/// A page that may not be read is not asked, and the control's own name is all that is known.
pub async fn preview_step(page: &Page, target: &Target, gesture: &Gesture) -> Result<Step, PageError> {
    if target.is_frame() {
        return Ok(Step::default());
    }
    let (role, name) = (target.record.role.clone(), target.record.name.clone());
    let may_submit = match gesture {
        Gesture::Press | Gesture::Enter | Gesture::DropOn(_) => true,
        Gesture::TypedSpace => role != "textbox",
        Gesture::None | Gesture::Choose(_) | Gesture::Confirm(_) => false,
    };
    let mut preview = match may_submit && page.is_readable(&target.origin) {
        true => page.browser().ask_at(&target.address, PreviewSubmission(target.address.node)).await?,
        false => SubmissionPreview::default(),
    };
    // A row or a card that is a control itself passes no press on to the button in it.
    preview.buttons.retain(|_| *gesture != Gesture::Press || target.record.number.is_none());
    Ok(Step { gesture: gesture.clone(), role, name, page: preview, used_before: Vec::new() })
}
