//! The built-in tools, in one folder for each family. This file is the one list of them.

pub mod acting {
    pub mod dialog;
    pub mod edit_text;
    pub mod navigation;
    pub mod pointing;
    pub mod scroll;
    pub mod tabs;
    pub mod typing;
    pub mod waiting;
}

pub mod conversation {
    pub mod hand_over;
    pub mod load_skill;
    pub mod notes;
    pub mod profile;
    pub mod remember;
    pub mod schedule;
    pub mod user;
}

pub mod dev {
    mod console;
    pub mod inspect;
    mod listeners;
    pub mod logs;
    pub mod patch;
    mod redact;
    mod requests;
    mod safety;
    pub mod script;
    mod shared;
}

pub mod reading {
    pub mod content;
    pub mod screenshot;
    pub mod structure;
}

pub mod web {
    pub mod downloads;
    pub mod files;
    pub mod research;
    pub mod save_data;
}

use crate::declaration::AnyTool;
use std::rc::Rc;

/// In the order in which models are shown them.
pub fn all() -> Vec<Rc<dyn AnyTool>> {
    vec![
        Rc::new(reading::content::GetAccessibilityTree),
        Rc::new(reading::content::Find),
        Rc::new(reading::content::ReadPage),
        Rc::new(reading::content::ExtractData),
        Rc::new(reading::content::GetSelection),
        Rc::new(reading::content::GetInteractiveElements),
        Rc::new(reading::content::VerifyForm),
        Rc::new(reading::structure::IframeRead),
        Rc::new(reading::structure::GetFrames),
        Rc::new(reading::structure::GetShadowDom),
        Rc::new(reading::structure::ShadowDomQuery),
        Rc::new(dev::inspect::ReadPageSource),
        Rc::new(dev::inspect::InspectElementStyles),
        Rc::new(dev::inspect::InspectEventListeners),
        Rc::new(dev::inspect::HighlightElement),
        Rc::new(dev::logs::ReadConsole),
        Rc::new(dev::logs::InspectNetworkRequests),
        Rc::new(dev::patch::InjectCss),
        Rc::new(dev::patch::RemoveInjectedCss),
        Rc::new(dev::patch::PatchElement),
        Rc::new(dev::patch::RevertPatch),
        Rc::new(dev::script::ExecuteJs),
        Rc::new(acting::scroll::Scroll),
        Rc::new(acting::pointing::ClickAx),
        Rc::new(acting::pointing::Click),
        Rc::new(acting::typing::SetField),
        Rc::new(acting::edit_text::EditText),
        Rc::new(acting::typing::TypeAx),
        Rc::new(acting::typing::TypeText),
        Rc::new(acting::typing::PressKeys),
        Rc::new(acting::navigation::Navigate),
        Rc::new(acting::navigation::NewTab),
        Rc::new(acting::tabs::SwitchTab),
        Rc::new(acting::tabs::GetWindowInfo),
        Rc::new(acting::dialog::HandleDialog),
        Rc::new(acting::waiting::WaitForElement),
        Rc::new(acting::waiting::WaitForStable),
        Rc::new(reading::screenshot::Screenshot),
        Rc::new(acting::navigation::GoBack),
        Rc::new(acting::navigation::GoForward),
        Rc::new(acting::tabs::CloseTab),
        Rc::new(acting::pointing::IframeClick),
        Rc::new(acting::typing::IframeType),
        Rc::new(acting::pointing::Hover),
        Rc::new(acting::pointing::DragDrop),
        Rc::new(acting::tabs::ResizeWindow),
        Rc::new(web::research::FetchUrl),
        Rc::new(web::research::ResearchUrl),
        Rc::new(web::research::WebSearch),
        Rc::new(web::files::ReadPdf),
        Rc::new(web::files::ListDownloads),
        Rc::new(web::files::ReadDownloadedFile),
        Rc::new(web::files::UploadFile),
        Rc::new(web::downloads::DownloadFiles),
        Rc::new(web::downloads::DownloadResourceFromPage),
        Rc::new(web::downloads::DownloadSocialMedia),
        Rc::new(web::save_data::SaveData),
        Rc::new(conversation::hand_over::SolveCaptcha),
        Rc::new(conversation::schedule::ScheduleTask),
        Rc::new(conversation::schedule::ScheduleResume),
        Rc::new(conversation::notes::ScratchpadWrite),
        Rc::new(conversation::notes::ProgressUpdate),
        Rc::new(conversation::notes::ProgressRead),
        Rc::new(conversation::profile::ReadProfile),
        Rc::new(conversation::load_skill::LoadSkill),
        Rc::new(conversation::remember::Remember),
        Rc::new(conversation::user::Clarify),
        Rc::new(conversation::user::Finish),
    ]
}
