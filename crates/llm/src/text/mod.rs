//! Extracts the reasoning and tool calls that a model writes in the text of its reply.

mod dialects;
pub mod loose_json;
mod markers;
mod reasoning;
mod scan;
mod visible;

pub use reasoning::ReasoningSplitter;
pub use scan::take_calls;
pub use visible::VisibleText;

/// A tool's name without what some models put around it, as in `functions.click<|channel|>commentary`.
pub fn tool_name(written: &str) -> &str {
    let name = written.split("<|").next().unwrap_or_default().trim();
    name.strip_prefix("functions.").unwrap_or(name)
}

/// The last line of `text`, unfinished or empty.
fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

/// Whether what follows `line` is within inline code or quotation marks.
fn is_within_quotes(line: &str) -> bool {
    let count = |mark: &str| line.matches(mark).count();
    let code_marks = count("`") - 3 * count("```");
    let straight_quotes = count("\"") - count("\\\"");
    code_marks % 2 == 1
        || straight_quotes % 2 == 1
        || count("“") > count("”")
        || count("«") > count("»")
        || count("「") > count("」")
        || line.ends_with(['\'', '‘'])
}
