//! Acts on the page, and watches what follows.

pub mod assign;
mod drag;
mod editing;
pub mod field;
pub mod focus;
pub mod geometry;
pub mod guard;
mod hooks;
mod hover;
pub mod js;
mod keyboard;
pub mod locate;
pub mod media;
mod mouse;
pub mod overlay;
pub mod scroll;
mod seek;
pub mod stakes;
pub mod tree;
pub mod upload;
pub mod walls;
pub mod watch;

use protocol::act::{Perform, Presence};
use protocol::input::Input;
use protocol::page::Refusal;

pub fn attend(presence: Presence) -> Result<(), Refusal> {
    match presence {
        Presence::Banner { text, stop } => overlay::show_banner(&text, &stop),
        Presence::Unseen => overlay::hide(),
        Presence::Gone => leave(),
    }
    Ok(())
}

/// Leaves the page as it was found.
fn leave() {
    overlay::remove();
    guard::end();
    hover::clear();
    upload::forget();
    watch::end();
}

pub fn perform(Perform(input): Perform) -> Result<(), Refusal> {
    match input {
        Input::Mouse(mouse) => mouse::play(mouse),
        Input::KeyDown(key) => keyboard::press(&key),
        Input::KeyUp(key) => keyboard::release(&key),
        Input::Text(text) => editing::insert(&text),
    }
    Ok(())
}
