//! Saves a page's table, the ledger or given rows as a file.

mod columns;
mod gaps;
mod given_rows;

pub use columns::choose as choose_columns;

use crate::context::{Notes, ProgressLine};
use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::recording::{Recording, StepKind, StepRule};
use crate::target::CallTarget;
use host::Blob;
use page::act::collecting::{self, Gathered, Limits, MAX_PAGES, MAX_ROWS, Progress};
use page::{FoundListing, Page, Ref, Target};
use protocol::cards::Effect;
use protocol::documents::{Format, Reply, Request, Table};
use protocol::ids::Origin;
use protocol::model::Tier;
use protocol::tables::Gap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;
use transfers::held_rows::{self, HeldRows, HeldTable};
use transfers::{Fetcher, files, reader};
use view::listing::numbers_with_separators;
use words::t;

const NO_TABLE: &str = "There is no table here. Give rows, or keep the items with progress_update.";
const WHOLE_LEDGER: &str = "whole ledger";

pub struct SaveData;

#[derive(Deserialize, JsonSchema)]
pub struct SaveArgs {
    r#ref: Option<Ref>,
    /// "ledger", or JSON rows
    #[schemars(with = "Option<String>")]
    rows: Option<Value>,
    #[schemars(with = "String", extend("enum" = ["csv", "xlsx", "json", "md"]))]
    format: Format,
    filename: Option<String>,
    /// Most pages or loads to follow
    pages: Option<usize>,
    /// Like: Qty as Stock, Name url
    #[serde(default)]
    columns: Vec<String>,
    /// Hold rows for a later call
    #[serde(default)]
    more: bool,
}

// Some models fill in every argument, and leave those that they do not mean empty or 0.
impl SaveArgs {
    fn rows(&self) -> Option<&Value> {
        self.rows.as_ref().filter(|rows| *rows != "" && rows.as_array().is_none_or(|rows| !rows.is_empty()))
    }

    fn pages(&self) -> usize {
        self.pages.unwrap_or(1).clamp(1, MAX_PAGES)
    }

    fn columns(&self) -> Vec<String> {
        self.columns.iter().filter(|column| !column.trim().is_empty()).cloned().collect()
    }

    fn filename(&self) -> Option<&str> {
        self.filename.as_deref().filter(|name| !name.trim().is_empty())
    }

    /// What tells its file from another, whatever the format.
    fn file(&self) -> Option<String> {
        let name = self.filename()?.trim().to_lowercase();
        let stem = [".csv", ".xlsx", ".json", ".md"].iter().find_map(|extension| name.strip_suffix(extension));
        Some(stem.unwrap_or(&name).to_owned())
    }
}

fn failed(text: impl Into<String>) -> ToolError {
    ToolError::Failed(text.into())
}

impl Tool for SaveData {
    const SPEC: Spec = Spec {
        name: "save_data",
        description: "Save the page's whole table or list, the one at ref, or rows, as a file.",
        in_ask: false,
        tier: Tier::Mid,
        effects: &[Effect::Read],
    };
    const SAVES: bool = true;
    const RECORDING: Recording =
        Recording::Step(StepRule { stale_argument: Some("rows"), ..StepRule::new(StepKind::Other) });
    type Args = SaveArgs;
    type Context<'a> = (&'a mut Fetcher, Notes<'a>, ProgressLine<'a>);

    async fn resolve((fetcher, ..): Self::Context<'_>, args: &SaveArgs) -> Result<CallTarget, ToolError> {
        if args.rows().is_some() {
            return Ok(CallTarget::default());
        }
        let page = &mut fetcher.page;
        let mut target = CallTarget::control_or_tab(page, args.r#ref.as_ref()).await?;
        if args.pages() > 1 {
            // Following pages presses controls, in the frame that has the table.
            let is_read = target.origins.iter().all(|origin| page.is_readable(origin));
            if is_read && let Some(found) = main_listing(page, target.element.as_ref()).await? {
                target.origins = vec![found.origin];
            }
            target.effects = Some(vec![Effect::Read, Effect::Act]);
        }
        Ok(target)
    }

    async fn run(context: Self::Context<'_>, args: SaveArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let (fetcher, notes, progress) = context;
        let mut held = HeldRows::load(fetcher).await?;
        let mut remarks = Vec::new();
        let new = match args.rows() {
            Some(rows) => Some(given(&mut fetcher.page, notes, &args, rows, &mut remarks).await?),
            None => {
                let found = main_listing(&mut fetcher.page, target.element.as_ref()).await?;
                let has_ledger = !notes.ledger_of_task().is_empty() && held.parts().is_empty();
                // Most pages have some run of like elements, so rows that the model has gathered count for more.
                let is_stray = |found: &FoundListing| {
                    let is_plain_call = args.r#ref.is_none() && args.pages() == 1 && args.columns().is_empty();
                    let differs = |held: &HeldTable| {
                        !collecting::first_rows(found).table.header.iter().any(|it| held.table.header.contains(it))
                    };
                    found.listing.identity.is_cards
                        && is_plain_call
                        && (has_ledger || held.parts().last().is_some_and(differs))
                };
                match found.filter(|found| !is_stray(found)) {
                    Some(found) => Some(from_page(fetcher, progress, &args, &target, found, &mut remarks).await?),
                    None if has_ledger => {
                        remarks.push("They are the ledger's. For a list on the page, give ref.".to_owned());
                        Some(given(&mut fetcher.page, notes, &args, &"ledger".into(), &mut remarks).await?)
                    }
                    None => None,
                }
            }
        };
        let is_new = new.map(|part| held.add(fetcher, HeldTable { file: args.file(), ..part }));
        remarks
            .extend((is_new == Some(false)).then(|| "These rows were held already, and are not added twice.".into()));
        remarks.extend(
            (held.abandoned > 0).then(|| format!("{} rows that an earlier task held are left out.", held.abandoned)),
        );
        let parts = held.latest_file();
        let table = given_rows::joined(parts.iter().map(|part| &part.table));
        if table.rows.is_empty() {
            return Err(failed(NO_TABLE));
        }
        let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
        let (size, rows) = (format!("{} rows of {width} columns", table.rows.len()), table.rows.len());
        if args.more {
            held.store(fetcher).await?;
            remarks.push("On the last page, call without more to save them.".to_owned());
            return Ok(format!("Holding {size}. {}", remarks.join(" ")).into());
        }

        let gaps = gaps::of_file(&parts);
        let languages: BTreeSet<_> = parts.iter().map(|part| part.language.clone()).collect();
        let language = languages.first().cloned().flatten().filter(|_| languages.len() == 1);
        let name = args.filename().unwrap_or("data").to_owned();
        let request = Request::WriteTable { table, format: args.format, name, language };
        let Reply::File(file) = reader::call_parser(fetcher, &request, &[]).await? else {
            return Err(failed("The table could not be written."));
        };
        let blob = Blob { media_type: file.media_type, bytes: file.bytes };
        let saved =
            files::save_with_caveat(fetcher, &file.name, blob, Origin::files(), gaps::caveat(&gaps, rows)).await?;
        held.remove(&parts);
        held.store(fetcher).await?;

        let own = parts.last().filter(|_| is_new == Some(true)).map_or(0, |part| part.table.rows.len());
        let earlier =
            if rows > own { format!(", {} of them held from earlier calls", rows - own) } else { String::new() };
        let apart: usize = held.parts().iter().map(|part| part.table.rows.len()).sum();
        remarks.extend((apart > 0).then(|| format!("{apart} rows stay held for another filename or other columns.")));
        let sentences = [format!("{saved} It has {size}{earlier}.")].into_iter().chain(describe_gaps(&gaps, &args));
        Ok(sentences.chain(remarks).chain(file.notes).collect::<Vec<_>>().join(" ").into())
    }
}

fn describe_gaps(gaps: &[Gap], args: &SaveArgs) -> Option<String> {
    let advice = match args.pages() {
        _ if !gaps.contains(&Gap::MorePages) => String::new(),
        1 => format!(" For all pages, call again with pages, up to {MAX_PAGES}."),
        limit => format!(" It stopped at the limit of {limit}."),
    };
    (!gaps.is_empty()).then(|| format!("PARTIAL, tell the user: {}{advice}", Gap::describe(gaps)))
}

async fn main_listing(page: &mut Page, near: Option<&Target>) -> Result<Option<FoundListing>, ToolError> {
    let listings = page.listings(near).await?.into_iter().filter(|found| found.listing.row_count() > 0);
    Ok(listings.max_by_key(|found| found.listing.rank()))
}

async fn from_page(
    fetcher: &mut Fetcher,
    progress: ProgressLine<'_>,
    args: &SaveArgs,
    target: &CallTarget,
    found: FoundListing,
    remarks: &mut Vec<String>,
) -> Result<HeldTable, ToolError> {
    if args.pages() > 1 && !target.origins.contains(&found.origin) {
        return Err(failed(format!("The table is in a frame of {}. Call again if that is meant.", found.origin)));
    }
    let wanted = args.columns();
    // A wrong name is refused before any page is turned, unless some columns are yet to be drawn.
    if !wanted.is_empty() && found.listing.side_pane.is_none() {
        let mut first = collecting::first_rows(&found);
        held_rows::mask(fetcher, &mut first.table);
        columns::choose(&first.table, &first.addresses, &wanted).map_err(failed)?;
    }
    let message = progress.last_user_message();
    let mut on_progress = |Progress { pages, rows }| {
        progress.show(if pages > 1 {
            t!("collecting-pages", rows = rows, page = pages)
        } else {
            t!("collecting-rows", rows = rows)
        });
        (progress.last_user_message() != message).then(|| "The user wrote.".to_owned())
    };
    // A caller that holds rows turns the pages itself.
    let limits = Limits { pages: args.pages(), rows: MAX_ROWS, tries_the_end: !args.more || args.pages() > 1 };
    let Gathered { mut collected, pages, has_pressed, remark, .. } =
        collecting::collect(&mut fetcher.page, found, limits, &mut on_progress).await?;
    held_rows::mask(fetcher, &mut collected.table);

    let table = match wanted.as_slice() {
        [] if collected.is_cards => columns::with_addresses(collected.table, &collected.addresses),
        [] => collected.table,
        // The rows may have taken minutes to gather, and the tab may have moved on.
        _ => columns::choose(&collected.table, &collected.addresses, &wanted).or_else(|problem| {
            remarks.push(format!("All columns were kept. {problem}"));
            if has_pressed { Ok(collected.table.clone()) } else { Err(failed(problem)) }
        })?,
    };
    if collected.is_cards && wanted.is_empty() {
        let texts = table.rows.first().into_iter().flatten().filter(|cell| !cell.contains("://"));
        let first = view::shorten(&texts.cloned().collect::<Vec<_>>().join(" | "), 100).into_owned();
        remarks.push(format!(
            "They are the page's repeated items, as {}. The first: {}.",
            columns::describe(&table),
            host::quote(&first)
        ));
    }
    remarks.extend((pages > 1).then(|| format!("Read {pages} pages or loads.")));
    remarks.extend(has_pressed.then(|| "The tab has moved on with them.".to_owned()));
    remarks.extend(
        (collected.repeated > 0).then(|| format!("{} rows that were on two pages are taken once.", collected.repeated)),
    );
    remarks.extend(remark.filter(|remark| !remark.is_empty()));
    let language = Some(collected.language).filter(|language| !language.is_empty());
    Ok(HeldTable { table, file: None, language, gaps: collected.gaps })
}

/// The rows in the call, or the ledger's.
async fn given(
    page: &mut Page,
    notes: Notes<'_>,
    args: &SaveArgs,
    rows: &Value,
    remarks: &mut Vec<String>,
) -> Result<HeldTable, ToolError> {
    let word = rows.as_str().map(|text| text.trim().to_lowercase()).unwrap_or_default();
    let parsed = rows.as_str().and_then(|json| serde_json::from_str::<Value>(json).ok());
    let mut table = match word.as_str() {
        "ledger" | WHOLE_LEDGER => of_ledger(notes, word == WHOLE_LEDGER, remarks)?,
        _ => {
            given_rows::of_rows(rows).ok_or_else(|| failed("rows is \"ledger\", or a list of objects or of lists."))?
        }
    };
    if let wanted @ [_, ..] = args.columns().as_slice() {
        table = columns::choose(&table, &[], wanted).map_err(failed)?;
    }
    // The tab's language tells what a number means only if the model has copied it from there unchanged.
    let numbers: BTreeSet<_> = table.rows.iter().flatten().flat_map(|cell| numbers_with_separators(cell)).collect();
    let may_be_copied = !numbers.is_empty() && !given_rows::has_fractions(parsed.as_ref().unwrap_or(rows));
    let language = if may_be_copied { page.language_showing(&numbers).await } else { None };
    Ok(HeldTable { table, language, ..HeldTable::default() })
}

fn of_ledger(notes: Notes<'_>, is_whole: bool, remarks: &mut Vec<String>) -> Result<Table, ToolError> {
    let items = if is_whole { notes.ledger().to_vec() } else { notes.ledger_of_task() };
    let advice = format!("If the user means those too, give rows \"{WHOLE_LEDGER}\".");
    match (items.len(), notes.ledger().len() - items.len()) {
        (0, 0) => return Err(failed("The ledger is empty. Fill it with progress_update.")),
        (0, earlier) => return Err(failed(format!("The ledger has only {earlier} items of earlier tasks. {advice}"))),
        (_, 0) => {}
        (_, earlier) => remarks.push(format!("{earlier} items of earlier tasks are left out. {advice}")),
    }
    Ok(given_rows::of_ledger(&items))
}
