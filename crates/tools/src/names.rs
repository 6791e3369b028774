//! The names of the tools that other code has to call, or to show in an example.

use crate::built_in::acting::{dialog, navigation, pointing, tabs, typing};
use crate::built_in::conversation::{hand_over, user};
use crate::built_in::web::save_data;
use crate::declaration::Tool;

pub const CLICK_CONTROL: &str = pointing::ClickAx::SPEC.name;
pub const DONE: &str = user::Finish::SPEC.name;
pub const HAND_OVER: &str = hand_over::SolveCaptcha::SPEC.name;
pub const HANDLE_DIALOG: &str = dialog::HandleDialog::SPEC.name;
pub const NAVIGATE: &str = navigation::Navigate::SPEC.name;
pub const NEW_TAB: &str = navigation::NewTab::SPEC.name;
pub const SAVE_DATA: &str = save_data::SaveData::SPEC.name;
pub const SET_FIELD: &str = typing::SetField::SPEC.name;
pub const SWITCH_TAB: &str = tabs::SwitchTab::SPEC.name;
