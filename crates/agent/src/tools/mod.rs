//! The tools. Each is declared once, as a [`Tool`], and listed here.

mod declaration;
mod dev;
mod dialog;
mod dialogue;
mod downloads;
mod files;
mod hand_over;
mod navigation;
mod notes;
mod offer;
mod pointing;
mod profile;
mod read;
mod remember;
mod research;
mod save_data;
mod schedule;
mod schema;
pub mod screenshot;
mod scroll;
mod skills;
mod structure;
mod tabs;
mod typing;
mod waiting;

pub use declaration::*;
pub use dialogue::Claim;
pub use offer::{Offer, Withheld};
pub use schema::{coerce, schema_of};
pub(crate) use skills::SKILL_TOOL;

/// Every tool, in the order in which models are shown them.
pub static TOOLS: &[Declared] = &[
    declare::<read::GetAccessibilityTree>(),
    declare::<read::Find>(),
    declare::<read::ReadPage>(),
    declare::<read::ExtractData>(),
    declare::<read::GetSelection>(),
    declare::<read::GetInteractiveElements>(),
    declare::<read::VerifyForm>(),
    declare::<structure::IframeRead>(),
    declare::<structure::GetFrames>(),
    declare::<structure::GetShadowDom>(),
    declare::<structure::ShadowDomQuery>(),
    declare::<dev::inspect::ReadPageSource>(),
    declare::<dev::inspect::InspectElementStyles>(),
    declare::<dev::inspect::InspectEventListeners>(),
    declare::<dev::inspect::HighlightElement>(),
    declare::<dev::logs::ReadConsole>(),
    declare::<dev::logs::InspectNetworkRequests>(),
    declare::<dev::patch::InjectCss>(),
    declare::<dev::patch::RemoveInjectedCss>(),
    declare::<dev::patch::PatchElement>(),
    declare::<dev::patch::RevertPatch>(),
    declare::<dev::script::ExecuteJs>(),
    declare::<scroll::Scroll>(),
    declare::<pointing::ClickAx>(),
    declare::<pointing::Click>(),
    declare::<typing::SetField>(),
    declare::<typing::TypeAx>(),
    declare::<typing::TypeText>(),
    declare::<typing::PressKeys>(),
    declare::<navigation::Navigate>(),
    declare::<navigation::NewTab>(),
    declare::<tabs::SwitchTab>(),
    declare::<tabs::GetWindowInfo>(),
    declare::<dialog::HandleDialog>(),
    declare::<waiting::WaitForElement>(),
    declare::<waiting::WaitForStable>(),
    declare::<screenshot::Screenshot>(),
    declare::<navigation::GoBack>(),
    declare::<navigation::GoForward>(),
    declare::<tabs::CloseTab>(),
    declare::<pointing::IframeClick>(),
    declare::<typing::IframeType>(),
    declare::<pointing::Hover>(),
    declare::<pointing::DragDrop>(),
    declare::<tabs::ResizeWindow>(),
    declare::<research::FetchUrl>(),
    declare::<research::ResearchUrl>(),
    declare::<research::WebSearch>(),
    declare::<files::ReadPdf>(),
    declare::<files::ListDownloads>(),
    declare::<files::ReadDownloadedFile>(),
    declare::<files::UploadFile>(),
    declare::<downloads::DownloadFiles>(),
    declare::<downloads::DownloadResourceFromPage>(),
    declare::<downloads::DownloadSocialMedia>(),
    declare::<save_data::SaveData>(),
    declare::<hand_over::SolveCaptcha>(),
    declare::<schedule::ScheduleTask>(),
    declare::<schedule::ScheduleResume>(),
    declare::<notes::ScratchpadWrite>(),
    declare::<notes::ProgressUpdate>(),
    declare::<notes::ProgressRead>(),
    declare::<profile::ReadProfile>(),
    declare::<skills::LoadSkill>(),
    declare::<remember::Remember>(),
    declare::<dialogue::Clarify>(),
    declare::<dialogue::Finish>(),
];
