//! A conversation as a Markdown file. Opening one in a viewer loads nothing and runs nothing.

use crate::runs::{self, RunStep};
use crate::tools::ToolCatalogue;
use crate::transcript::{CardOutcome, Item, Transcript};
use crate::wording;
use protocol::cards::Card;
use protocol::journal::{Attachment, Body, EndStatus, Event};
use protocol::tools::ToolDisplay;
use pulldown_cmark::{Event as Markup, Options, Parser, Tag};
use words::t;

const MAX_NAME_CHARS: usize = 50;

/// The file's name and its text. Without a `title`, it is named after the first message.
pub fn export(title: Option<&str>, events: &[Event], traces: bool, tools: &ToolCatalogue) -> (String, String) {
    let first =
        events.iter().find_map(|event| if let Body::User { text } = &event.body { Some(text.as_str()) } else { None });
    let title = wording::one_line(title.or(first).unwrap_or_default());
    let slug: String = title.to_lowercase().chars().take(MAX_NAME_CHARS).collect();
    let words = slug.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: Vec<_> = ["outrigger"].into_iter().chain(words).chain(traces.then_some("traces")).collect();
    let blocks = if traces { calls(events) } else { messages(events, tools) };
    (name.join("-") + ".md", neutralize_markup(format!("# {}\n\n{}\n", escape_markdown(&title), blocks.join("\n\n"))))
}

fn messages(events: &[Event], tools: &ToolCatalogue) -> Vec<String> {
    let mut transcript = Transcript::default();
    events.iter().for_each(|event| _ = transcript.push(event.clone()));
    let (mut blocks, mut speaker) = (Vec::new(), None);
    for item in events.iter().filter_map(|event| transcript.item(event.seq)) {
        if matches!(item, Item::Step(step) if tools.display(&step.call.name) == ToolDisplay::Hidden) {
            continue;
        }
        let Some(text) = block(item).filter(|text| !text.is_empty()) else { continue };
        let is_users = matches!(item, Item::User(_) | Item::Task(_) | Item::File(Attachment { from: None, .. }));
        if speaker.replace(is_users) != Some(is_users) {
            blocks.push(format!("## {}", if is_users { t!("export-you") } else { t!("product") }));
        }
        blocks.push(text);
    }
    blocks
}

fn block(item: &Item) -> Option<String> {
    let remark = |text: &str| format!("> {}", escape_markdown(text).replace('\n', "\n> "));
    Some(match item {
        Item::User(text) | Item::Task(text) | Item::Reply { text, .. } => text.clone(),
        Item::File(file) if file.from.is_some() => {
            remark(format!("{} {}", t!("exported", name = &file.name), file.caveat).trim_end())
        }
        Item::File(file) => remark(&t!("export-file", name = &file.name)),
        Item::Step(step) => {
            let failure_label = step.result.as_ref().and_then(|(status, _)| wording::failure_label(*status));
            let line = wording::describe_call(&step.call.name, &step.call.arguments, step.target.as_ref());
            format!(
                "- {}{}",
                escape_markdown(&line),
                failure_label.map(|failure_label| format!(" ({failure_label})")).unwrap_or_default()
            )
        }
        Item::Card { card, outcome } => remark(&match (card, outcome.as_ref()?) {
            (Card::Approval { origins, .. }, CardOutcome::Decided(decision)) => {
                wording::approval::decided(*decision, origins)
            }
            (Card::Question { question, .. }, CardOutcome::Answered(text)) => {
                format!("{question}\n\n{} {text}", t!("you-said"))
            }
            (_, CardOutcome::Planned(Some(plan))) => {
                let steps: String =
                    plan.steps.iter().zip(1..).map(|(step, number)| format!("\n{number}. {step}")).collect();
                format!("{}\n\n{}{steps}", t!("plan-approved"), plan.goal)
            }
            (_, CardOutcome::Planned(None)) => t!("plan-rejected"),
            (_, CardOutcome::Decided(_) | CardOutcome::Answered(_)) => return None,
        }),
        Item::Variables(variables) => format!("- {}", escape_markdown(&wording::describe_variables(variables)?)),
        Item::Review(review) => remark(&format!("{}\n\n{}", t!("review"), review.observation)),
        Item::Notice(notice) => remark(&notice.text),
        Item::End(end) => {
            let status = (end.status != EndStatus::Finished).then(|| wording::end_label(end.status));
            let remarks =
                status.iter().chain(end.problem.as_ref().map(|problem| &problem.text)).map(|text| remark(text));
            Some(end.answer.clone())
                .filter(|answer| !answer.is_empty())
                .into_iter()
                .chain(remarks)
                .collect::<Vec<_>>()
                .join("\n\n")
        }
    })
}

fn calls(events: &[Event]) -> Vec<String> {
    let mut blocks = Vec::new();
    for run in runs::runs(events) {
        let task = if run.task.is_empty() { t!("run-continued") } else { wording::one_line(&run.task) };
        blocks.extend([format!("## {}", escape_markdown(&task)), run.status_line()]);
        for step in &run.steps {
            let call = match step {
                RunStep::Call(call) => call,
                RunStep::Variables(line) => {
                    blocks.push(format!("- {}", escape_markdown(line)));
                    continue;
                }
                RunStep::Request { .. } => {
                    blocks.push(format!("*{} · {}*", step.label(), step.metrics()));
                    continue;
                }
            };
            blocks.extend([
                format!("### {} · {}", escape_markdown(&wording::one_line(&call.call.name)), step.metrics()),
                fenced("json", &format!("{:#}", call.call.arguments)),
            ]);
            blocks.extend(call.result.as_ref().map(|(_, text)| fenced("text", text)));
        }
    }
    blocks
}

/// Wraps the text in a code fence that is longer than any run of backticks in it.
fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(text.split(|it| it != '`').map(str::len).max().unwrap_or_default().max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn escape_markdown(text: &str) -> String {
    text.chars().flat_map(|it| "\\`*[]<".contains(it).then_some('\\').into_iter().chain([it])).collect()
}

/// Turns images into links and HTML into text. Escaping a block of HTML can expose more Markdown, so this repeats until
/// nothing changes.
fn neutralize_markup(mut markdown: String) -> String {
    loop {
        let mut places = Vec::new();
        // What is code or a definition in CommonMark may be an image in GitHub's dialect.
        let dialects = [Options::empty(), Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES];
        for (markup, range) in dialects.into_iter().flat_map(|it| Parser::new_ext(&markdown, it).into_offset_iter()) {
            match markup {
                Markup::Start(Tag::Image { .. }) => places.push(range.start),
                Markup::Html(_) | Markup::InlineHtml(_) => {
                    places.extend(markdown[range.clone()].match_indices('<').map(|(at, _)| range.start + at));
                }
                _ => {}
            }
        }
        if places.is_empty() {
            return markdown;
        }
        places.sort_unstable();
        let escape = |(at, it): (usize, char)| match (it, places.binary_search(&at)) {
            ('<', Ok(_)) => "&lt;".to_owned(),
            (_, Ok(_)) => "&#33;".to_owned(),
            (it, Err(_)) => it.to_string(),
        };
        markdown = markdown.char_indices().map(escape).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runs::tests::events;
    use protocol::tools::ToolInfo;
    use serde_json::json;

    #[test]
    fn a_conversation_reads_in_order_and_loads_nothing() {
        let text = "# Pay it\n\n## You\n\nPay it\n\n## Outrigger\n\n- Click “!\\[Pay\\](x)” (failed)\n\n\
                    &#33;[a](http://x.test) &lt;img src=x> `![b]`\n\n> The run was interrupted\n";
        assert_eq!(
            export(None, &events(), false, &ToolCatalogue::default()),
            ("outrigger-pay-it.md".into(), text.into())
        );
        assert_eq!(neutralize_markup("<div>\n![a](b)\n</div>".into()), "&lt;div>\n&#33;[a](b)\n&lt;/div>");
        for text in ["|a|b|c|\n|-|-|-|\n| ` | ![](b) | ` |", "See[^1]\n\n[^1]: ![](b)"] {
            assert_eq!(neutralize_markup(text.into()), text.replace('!', "&#33;"));
        }
    }

    #[test]
    fn done_is_the_answer_and_not_a_step() {
        let events = json!([
            {"seq": 1, "version": 1, "at_ms": 0, "type": "reply", "text": "Let me finish."},
            {"seq": 2, "version": 1, "at_ms": 0, "type": "tool_call", "id": "a", "name": "done", "arguments": {}},
            {"seq": 3, "version": 1, "at_ms": 0, "type": "tool_result", "id": "a", "status": "ok", "text": ""},
            {"seq": 4, "version": 1, "at_ms": 0, "type": "end", "status": "finished", "answer": "42"},
        ]);
        let events: Vec<Event> = serde_json::from_value(events).unwrap();
        let done = ToolInfo { name: "done".into(), display: ToolDisplay::Hidden, effects: Vec::new() };
        assert_eq!(messages(&events, &ToolCatalogue(vec![done])), ["## Outrigger", "Let me finish.", "42"]);
    }

    #[test]
    fn traces_hold_arguments_and_results_whole_under_a_safe_name() {
        let (name, text) = export(Some("../Été: 账单?"), &events(), true, &ToolCatalogue::default());
        assert_eq!(name, "outrigger-été-账单-traces.md");
        assert!(
            text.contains(
                "### click_ax · failed · 200 ms\n\n```json\n{\n  \"ref\": 3\n}\n```\n\n````text\n```\n<b>\n````"
            ),
            "{text}"
        );
    }
}
