//! Tells whether a press or Enter would pay, delete, send or publish.

use crate::gate::consequence::is_irreversible;
use crate::host::PageError;
use crate::page::Page;
use crate::tools::{Aim, Gesture};
use protocol::act::{AtStake, Stakes};

/// The names and values of the fields that would go with it, if it would.
pub async fn at_stake(page: &Page, aim: &Aim) -> Result<Option<Vec<(String, String)>>, PageError> {
    let Some(target) = aim.target.as_ref().filter(|target| !target.is_frame()) else { return Ok(None) };
    let by_name = is_irreversible(&target.record.role, &target.record.name);
    // A field passes Enter on to its form's button, and a mere wrapper passes a press on to the button in it.
    let may_pass_on = match aim.gesture {
        Gesture::Enter => target.record.role != "searchbox",
        Gesture::Press => !aim.into_field && target.record.number.is_none(),
        Gesture::None | Gesture::Confirm(_) => return Ok(None),
    };
    if !(by_name || may_pass_on) || !page.is_readable(&target.origin) {
        return Ok(by_name.then(Vec::new));
    }
    let Stakes { buttons, values } = page.browser().ask_at(&target.address, AtStake(target.address.node)).await?;
    let by_button = may_pass_on && buttons.iter().any(|name| is_irreversible("button", name));
    Ok((by_name || by_button).then_some(values))
}
