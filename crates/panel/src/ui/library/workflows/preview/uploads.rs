//! The files that a table's rows upload.

use super::{Preview, drop_drafts, store};
use crate::ui::dom;
use crate::ui::files::{self, Blob};
use crate::ui::widgets::{Icon, icon_button};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::journal::Attachment;
use words::t;

const MAX_FILES: usize = 500;

pub(super) fn uploads(preview: Preview) -> AnyView {
    let chosen = move |event| spawn_local(add(preview, files::chosen(&event)));
    let pick = |_| _ = dom::find("#row-files").map(|input| input.click());
    let item = move |file: Attachment| {
        let (name, label) = (file.name.clone(), t!("file-remove", name = &file.name));
        let remove = move || {
            dom::focus("#choose-row-files");
            preview.run.update(|run| run.files.retain(|it| it.id != file.id));
            release(preview, &file);
        };
        view! { <li><bdi>{name}</bdi>{icon_button("", Icon::Cross, label, remove)}</li> }
    };
    view! {
        <h3>{t!("preview-files")}</h3>
        <p class="hint">{t!("preview-files-hint")}</p>
        <input type="file" id="row-files" multiple hidden on:change=chosen />
        <button type="button" class="button" id="choose-row-files" on:click=pick>{t!("preview-choose-files")}</button>
        <ul class="row-files">
            <For each=move || preview.run.with(|run| run.files.clone()) key=|file| file.id.clone() children=item />
        </ul>
    }
    .into_any()
}

/// Deletes a file that the run no longer has, unless it is the message box's.
fn release(preview: Preview, file: &Attachment) {
    let mut released = Vec::new();
    preview.panel.workflows.table.update(|table| {
        released.extend(table.iter_mut().flat_map(|table| table.drafts.extract_if(.., |id| *id == file.id)));
    });
    drop_drafts(preview.panel, released);
}

/// A file takes the place of one with its name. One that is refused does not stop the others.
async fn add(preview: Preview, chosen: Vec<Blob>) {
    let Some(had) = preview.run.try_with_untracked(|run| run.files.clone()) else { return };
    let names = chosen.iter().filter_map(Blob::name).chain(had.into_iter().map(|file| file.name));
    if names.collect::<std::collections::BTreeSet<_>>().len() > MAX_FILES {
        return preview.panel.problem.set(Some(t!("preview-too-many-files", count = MAX_FILES)));
    }
    preview.is_busy.set(true);
    let (mut stored, mut problems) = (Vec::new(), Vec::new());
    for file in chosen {
        match store(preview.panel, &file).await {
            Ok(file) => stored.push(file),
            Err(problem) => problems.push(problem),
        }
    }
    preview.own(stored.iter().map(|file| file.id.clone()).collect());
    preview.panel.problem.set(Some(problems.join("\n")).filter(|text| !text.is_empty()));
    let replaced = preview.run.try_update(|run| {
        let replaced: Vec<_> = run.files.extract_if(.., |old| stored.iter().any(|new| new.name == old.name)).collect();
        run.files.extend(stored);
        replaced
    });
    replaced.iter().flatten().for_each(|file| release(preview, file));
    preview.is_busy.try_set(false);
}
