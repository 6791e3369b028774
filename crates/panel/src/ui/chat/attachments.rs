//! Files for the next message: picking, pasting and dropping them, and showing them before and after.

use super::composer;
use crate::ui::dom;
use crate::ui::files::{self, Blob};
use crate::ui::state::{Panel, Screen};
use crate::ui::widgets::{Icon, await_request, icon, icon_button};
use crate::wording;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::TabId;
use protocol::journal::Attachment;
use protocol::port::{DropFile, GetImage, MAX_FILES_PER_MESSAGE, PutFile};
use wasm_bindgen::JsValue;
use words::t;

/// A text up to this size shows its beginning.
const MAX_PREVIEW_BYTES: u64 = 100_000;

#[derive(Clone, Copy)]
pub struct AttachmentInput {
    panel: Panel,
    /// How many batches are being read.
    reading: RwSignal<u32>,
    pub is_dragging_over: RwSignal<bool>,
}

fn has_data_type(event: &JsValue, data: &str, kind: &str) -> bool {
    let kinds = dom::property(event, &format!("{data}.types"));
    kinds.is_object() && js_sys::Array::from(&kinds).includes(&kind.into(), 0)
}

impl AttachmentInput {
    pub fn listen(panel: Panel) -> Self {
        let this = Self { panel, reading: RwSignal::default(), is_dragging_over: RwSignal::default() };
        let in_chat = move || panel.screen.get() == Screen::Chat;
        dom::on_window(ev::Custom::<web_sys::Event>::new("paste"), move |event| {
            // Office programs add a picture of the text that was copied.
            let is_text = ["text/html", "text/plain"].iter().all(|kind| has_data_type(&event, "clipboardData", kind));
            if in_chat() && !is_text && has_data_type(&event, "clipboardData", "Files") {
                event.prevent_default();
                this.add(files::at(&event, "clipboardData.files"));
            }
        });
        dom::on_window(ev::dragleave, move |_| this.is_dragging_over.set(false));
        for name in ["dragover", "drop"] {
            dom::on_window(ev::Custom::<web_sys::Event>::new(name), move |event| {
                if has_data_type(&event, "dataTransfer", "Files") {
                    // The browser would otherwise open the file in place of the panel.
                    event.prevent_default();
                    this.is_dragging_over.set(name == "dragover");
                    if name == "drop" && in_chat() {
                        this.add(files::at(&event, "dataTransfer.files"));
                    }
                }
            });
        }
        this
    }

    pub fn is_busy(self) -> bool {
        self.reading.get() > 0
    }

    /// Attaches the files one by one, so that one that is rejected does not stop the others.
    fn add(self, chosen: Vec<Blob>) {
        let Some(tab) = self.panel.tab_id() else { return };
        self.reading.update(|count| *count += 1);
        spawn_local(async move {
            let mut problems = Vec::new();
            for file in chosen {
                problems.extend(store(self.panel, tab, &file).await.err());
            }
            problems.dedup();
            self.panel.problem.set(Some(problems.join("\n")).filter(|text| !text.is_empty()));
            self.reading.try_update(|count| *count -= 1);
            composer::focus();
        });
    }

    pub fn button(self) -> AnyView {
        let pick = |_| _ = dom::find("#attach").map(|input| input.click());
        view! {
            <input type="file" id="attach" multiple hidden on:change=move |event| self.add(files::chosen(&event)) />
            <button type="button" class="icon-button" aria-label=t!("attach") title=t!("attach") on:click=pick>
                {move || icon(if self.is_busy() { Icon::Spinner } else { Icon::Clip })}
            </button>
        }
        .into_any()
    }
}

async fn store(panel: Panel, tab: TabId, file: &Blob) -> Result<(), String> {
    if panel.drafts.get(Some(tab)).files.len() >= MAX_FILES_PER_MESSAGE {
        return Err(t!("too-many-files", count = MAX_FILES_PER_MESSAGE));
    }
    let put = PutFile { name: file.name().unwrap_or_default(), file: files::read(file).await?, tab: Some(tab) };
    let kept = panel.request(put).await.map_err(|error| error.text)?;
    panel.drafts.edit(Some(tab), |draft| draft.files.push(kept));
    Ok(())
}

pub fn pending(panel: Panel) -> AnyView {
    let attached = Memo::new(move |_| panel.drafts.get(panel.tab_id()).files);
    Effect::watch(move || attached.track(), |(), _, _| dom::after_render(composer::focus), false);
    let draw = move |file: Attachment| {
        let id = file.id.clone();
        let remove = icon_button("", Icon::Cross, t!("file-remove", name = &file.name), move || {
            panel.drafts.edit(panel.tab_id(), |draft| draft.files.retain(|file| file.id != id));
            panel.send(DropFile { id: id.clone() });
        });
        chip(panel, file, Some(remove))
    };
    view! { <div class="files"><For each=move || attached.get() key=|file| file.id.clone() children=draw /></div> }
        .into_any()
}

pub fn sent(panel: Panel, file: Attachment) -> AnyView {
    chip(panel, file, None)
}

fn chip(panel: Panel, file: Attachment, remove: Option<AnyView>) -> AnyView {
    let get = GetImage { id: file.id.clone() };
    let is_shown = file.is_image() && file.from.is_none();
    let is_saved = file.from.is_some();
    let picture = match is_shown {
        true => await_request(panel, get.clone(), |address| view! { <img src=address alt="" /> }.into_any()),
        false => icon(Icon::File),
    };
    let detail = match file.media_type == "text/plain" && file.size_bytes <= MAX_PREVIEW_BYTES {
        _ if is_saved => t!("file-saved").into_any(),
        true => await_request(panel, get, |address| {
            wording::one_line(&String::from_utf8_lossy(&files::decode_data_url(&address).unwrap_or_default()))
                .into_any()
        }),
        false => wording::file_size(file.size_bytes).into_any(),
    };
    let caveat =
        (!file.caveat.is_empty()).then(|| view! { <div class="caveat" dir="auto">{file.caveat.clone()}</div> });
    let name = file.name.clone();
    let save = is_shown.then(|| {
        icon_button("", Icon::Download, t!("file-save", name = &name), move || {
            let file = file.clone();
            spawn_local(async move { _ = panel.report(save(panel, file).await) });
        })
    });
    view! {
        <div class="file" class:saved=is_saved>
            {picture}<div class="file-name"><div dir="auto" title=name.clone()>{name.clone()}</div><div class="hint" dir="auto">{detail}</div>{caveat}</div>
            {save}{remove}
        </div>
    }
    .into_any()
}

async fn save(panel: Panel, file: Attachment) -> Result<String, String> {
    let address = panel.request(GetImage { id: file.id }).await.map_err(|error| error.text)?;
    let name = file.name.replace(|it: char| !it.is_alphanumeric() && !".-_ ".contains(it), "_");
    files::save(name.trim_matches(['.', ' ']), &file.media_type, &files::decode_data_url(&address)?).await
}
