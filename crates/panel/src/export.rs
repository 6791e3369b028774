//! A conversation as a Markdown file. Opening one in a viewer loads nothing and runs nothing.

use crate::runs::{self, Step};
use crate::transcript::{Item, Outcome, Transcript};
use crate::wording;
use protocol::journal::{Attachment, Body, Card, EndStatus, Event};
use pulldown_cmark::{Event as Markup, Options, Parser, Tag};
use words::t;

const NAME_CHARS: usize = 50;

/// The file's name and its text. Without a `title`, it is named after the first message.
pub fn export(title: Option<&str>, events: &[Event], traces: bool) -> (String, String) {
    let first =
        events.iter().find_map(|event| if let Body::User { text } = &event.body { Some(text.as_str()) } else { None });
    let title = wording::one_line(title.or(first).unwrap_or_default());
    let slug: String = title.to_lowercase().chars().take(NAME_CHARS).collect();
    let words = slug.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: Vec<_> = ["outrigger"].into_iter().chain(words).chain(traces.then_some("traces")).collect();
    let blocks = if traces { calls(events) } else { messages(events) };
    (name.join("-") + ".md", inert(format!("# {}\n\n{}\n", plain(&title), blocks.join("\n\n"))))
}

fn messages(events: &[Event]) -> Vec<String> {
    let mut transcript = Transcript::default();
    events.iter().for_each(|event| _ = transcript.push(event.clone()));
    let (mut blocks, mut speaker) = (Vec::new(), None);
    for item in events.iter().filter_map(|event| transcript.item(event.seq)) {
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
    let remark = |text: &str| format!("> {}", plain(text).replace('\n', "\n> "));
    Some(match item {
        Item::User(text) | Item::Task(text) | Item::Reply { text, .. } => text.clone(),
        Item::File(file) if file.from.is_some() => remark(&t!("exported", name = &file.name)),
        Item::File(file) => remark(&t!("export-file", name = &file.name)),
        Item::Step(step) => {
            let mishap = step.result.as_ref().and_then(|(status, _)| wording::mishap(*status));
            let line = wording::call(&step.call.name, &step.call.arguments, step.target.as_ref());
            format!("- {}{}", plain(&line), mishap.map(|mishap| format!(" ({mishap})")).unwrap_or_default())
        }
        Item::Card { card, outcome } => remark(&match (card, outcome.as_ref()?) {
            (Card::Approval { origins, .. }, Outcome::Decided(decision)) => {
                wording::approval::decided(*decision, origins)
            }
            (Card::Question { question, .. }, Outcome::Answered(text)) => {
                format!("{question}\n\n{} {text}", t!("you-said"))
            }
            (_, Outcome::Planned(Some(plan))) => {
                let steps: String =
                    plan.steps.iter().zip(1..).map(|(step, number)| format!("\n{number}. {step}")).collect();
                format!("{}\n\n{}{steps}", t!("plan-approved"), plan.goal)
            }
            (_, Outcome::Planned(None)) => t!("plan-rejected"),
            (_, Outcome::Decided(_) | Outcome::Answered(_)) => return None,
        }),
        Item::Review(review) => remark(&format!("{}\n\n{}", t!("review"), review.observation)),
        Item::Notice(notice) => remark(&notice.text),
        Item::End(end) => {
            let status = (end.status != EndStatus::Finished).then(|| wording::ending(end.status));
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
        blocks.extend([format!("## {}", plain(&task)), run.summary()]);
        for step in &run.steps {
            let Step::Call(call) = step else {
                blocks.push(format!("*{} · {}*", step.label(), step.figures()));
                continue;
            };
            blocks.extend([
                format!("### {} · {}", plain(&wording::one_line(&call.call.name)), step.figures()),
                fenced("json", &format!("{:#}", call.call.arguments)),
            ]);
            blocks.extend(call.result.as_ref().map(|(_, text)| fenced("text", text)));
        }
    }
    blocks
}

/// In a fence that nothing in the text can close.
fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(text.split(|it| it != '`').map(str::len).max().unwrap_or_default().max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn plain(text: &str) -> String {
    text.chars().flat_map(|it| "\\`*[]<".contains(it).then_some('\\').into_iter().chain([it])).collect()
}

/// Images become links and HTML becomes text. Undoing a block of HTML can bare more Markdown, so it goes round again.
fn inert(mut markdown: String) -> String {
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

    #[test]
    fn a_conversation_reads_in_order_and_loads_nothing() {
        let text = "# Pay it\n\n## You\n\nPay it\n\n## Outrigger\n\n- Click “!\\[Pay\\](x)” (failed)\n\n\
                    &#33;[a](http://x.test) &lt;img src=x> `![b]`\n\n> The run was interrupted\n";
        assert_eq!(export(None, &events(), false), ("outrigger-pay-it.md".into(), text.into()));
        assert_eq!(inert("<div>\n![a](b)\n</div>".into()), "&lt;div>\n&#33;[a](b)\n&lt;/div>");
        for text in ["|a|b|c|\n|-|-|-|\n| ` | ![](b) | ` |", "See[^1]\n\n[^1]: ![](b)"] {
            assert_eq!(inert(text.into()), text.replace('!', "&#33;"));
        }
    }

    #[test]
    fn traces_hold_arguments_and_results_whole_under_a_safe_name() {
        let (name, text) = export(Some("../Été: 账单?"), &events(), true);
        assert_eq!(name, "outrigger-été-账单-traces.md");
        assert!(
            text.contains(
                "### click_ax · failed · 200 ms\n\n```json\n{\n  \"ref\": 3\n}\n```\n\n````text\n```\n<b>\n````"
            ),
            "{text}"
        );
    }
}
