//! Acts on the page, and watches what follows.

pub mod aside;
pub mod challenges;
mod changes;
pub mod click_guard;
mod dialogs;
pub mod downloads;
mod drag;
mod drawing;
mod dropdown;
mod editing;
pub mod field;
mod find_text;
pub mod focus;
pub mod geometry;
mod hit_test;
mod hover;
mod keyboard;
pub mod locate;
pub mod media;
mod mouse;
mod mouse_event;
mod page_hooks;
pub mod scroll;
mod selecting;
pub mod set_value;
pub mod submission;
pub mod text;
pub mod upload;
mod user_input;
pub mod watch;

use crate::overlay;
use protocol::act::{DispatchInput, RunIndicator};
use protocol::input::Input;
use protocol::page::ContentError;

pub fn set_presence(presence: RunIndicator) -> Result<(), ContentError> {
    match presence {
        RunIndicator::Banner { text, stop } => overlay::show_banner(&text, &stop),
        RunIndicator::Hidden => overlay::hide(),
        RunIndicator::Removed => {
            clean_up();
            user_input::report_next();
        }
    }
    Ok(())
}

/// Leaves the page as it was found.
pub fn clean_up() {
    overlay::remove();
    click_guard::end();
    hover::clear();
    upload::reset();
    watch::end();
    crate::capture::clean_up();
}

/// Simulates one input with DOM events.
pub fn perform(DispatchInput(input): DispatchInput) -> Result<(), ContentError> {
    match input {
        Input::Mouse(mouse) => mouse::simulate(mouse),
        Input::KeyDown(key) => keyboard::press(&key),
        Input::KeyUp(key) => keyboard::release(&key),
        Input::Text(text) => editing::insert(&text),
    }
    Ok(())
}
