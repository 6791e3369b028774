//! Shows the navigator each attached file once: an image whole, a document as far as it fits.

use super::models::RunModels;
use super::vision;
use journal::RunResult;
use protocol::documents::MissingText;
use protocol::ids::Origin;
use protocol::journal::{Attachment, Body, Notice, Output};
use tools::Dispatcher;
use transfers::files;
use words::t;

pub async fn show_new(models: &mut RunModels, dispatcher: &mut Dispatcher) -> RunResult {
    let journal = models.journal();
    // The first file brings the tools for files with it.
    if dispatcher.offer().files == journal.state().files.is_empty() {
        models.open_epoch(dispatcher)?;
    }
    let (all, shown) = (journal.state().files.clone(), journal.state().files_shown);
    let new: Vec<_> = all.iter().zip(1..).filter(|(file, _)| file.from.is_none()).skip(shown).collect();
    for (file, number) in &new {
        let text = format!("Attached file {number}: {:?}", file.name);
        let mut output = Output { text, sources: [Origin::files()].into(), ..Output::default() };
        let share = dispatcher.result_tokens() / new.len() as u32;
        if let Some(problem) = add_contents(models, dispatcher, file, share, &mut output).await? {
            output.text += "\nIts contents cannot be shown to you. Say so if they matter.";
            journal.add(Body::Notice(Notice::new("unreadable_file", problem)));
        }
        journal.add(Body::Observation(output));
    }
    Ok(())
}

/// Gives what the user should be told if the model cannot have them.
async fn add_contents(
    models: &mut RunModels,
    dispatcher: &mut Dispatcher,
    file: &Attachment,
    tokens: u32,
    output: &mut Output,
) -> RunResult<Option<String>> {
    let journal = models.journal();
    let (blob, name) = (journal.services.store.blob(&file.id).await?, &file.name);
    let document = match files::parse(dispatcher.fetcher(), file, String::new(), None, blob).await {
        Ok(document) => document,
        Err(unreadable) => {
            output.text += &format!("\n{}", unreadable.message);
            return Ok(Some(match unreadable.code.as_str() {
                "image" => t!("file-needs-vision", name = name),
                "encrypted" => t!("file-encrypted", name = name),
                "too_large" | "inflates_too_far" | "too_many_cells" => t!("file-too-much", name = name),
                "unsupported" => t!("file-unreadable", name = name),
                _ => t!("file-damaged", name = name),
            }));
        }
    };
    let parts = document.parts(dispatcher.fetcher(), tokens);
    let first = parts.first().cloned().unwrap_or_default();
    output.text += format!("{}\n{}", document.heading, first.text).trim_end();
    if parts.len() > 1 {
        output.text += "\n(That is its beginning. read_downloaded_file reads on, or all of it with question.)";
    }
    let is_unread =
        |gap| gap == MissingText::Scanned || (gap == MissingText::ScannedJpeg && !dispatcher.offer().vision);
    if document.sections.iter().filter_map(|section| section.gap).any(is_unread) {
        journal.add(Body::Notice(Notice::new("unreadable_file", t!("file-scanned", name = name))));
    }
    match document.picture(dispatcher.fetcher(), first.scan).await {
        Ok(Some(image)) => vision::attach(models, output, image).await?,
        Ok(None) => {}
        Err(_) => return Ok(Some(t!("file-bad-image", name = name))),
    }
    Ok(None)
}
