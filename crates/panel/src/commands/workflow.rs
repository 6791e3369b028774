//! What follows `/workflow --run` and `--export`.

use protocol::workflow::{ParameterValues, SavedWorkflow};
use words::t;

/// The workflow that the text begins with, and the values after its name. A value runs up to the next `name=`.
pub fn parse_invocation<'a>(
    all: &'a [SavedWorkflow],
    text: &str,
) -> Result<(&'a SavedWorkflow, ParameterValues), String> {
    let words: Vec<_> = text.split_whitespace().collect();
    let (name, rest) = words.split_at(words.iter().position(|word| word.contains('=')).unwrap_or(words.len()));
    let name = name.join(" ").trim_matches(['"', '“', '”']).to_lowercase();
    let having = |fits: &dyn Fn(&str) -> bool| {
        all.iter().filter(|it| fits(&it.workflow.name.to_lowercase())).collect::<Vec<_>>()
    };
    let exact = having(&|own| own == name);
    let [saved] = if exact.is_empty() { having(&|own| !name.is_empty() && own.starts_with(&name)) } else { exact }[..]
    else {
        return Err(t!("workflow-which", name = name));
    };
    let mut values: Vec<(String, String)> = Vec::new();
    for word in rest {
        let is_in_quotes = values.last().is_some_and(|(_, value)| value.matches('"').count() % 2 == 1);
        let is_name = |name: &str| !is_in_quotes && name.chars().all(|it| it.is_alphanumeric() || it == '_');
        match (word.split_once('=').filter(|(name, _)| is_name(name) || values.is_empty()), values.last_mut()) {
            (Some((name, value)), _) => values.push((name.into(), value.into())),
            (None, last) => last.into_iter().for_each(|(_, value)| *value += &format!(" {word}")),
        }
    }
    Ok((saved, values.into_iter().map(|(name, value)| (name, value.trim_matches('"').into())).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::workflow::Workflow;

    #[test]
    fn a_name_may_be_shortened_and_values_may_have_spaces() {
        let saved = |name: &str| SavedWorkflow {
            id: name.into(),
            workflow: Workflow { name: name.into(), ..Workflow::default() },
            ..SavedWorkflow::default()
        };
        let all = ["Join", "Join the club", "Weekly report"].map(saved);
        let (found, values) =
            parse_invocation(&all, r#"week name=Ada Lovelace note="a b=c" url=http://a.test/?x=1"#).unwrap();
        assert_eq!(found.id, "Weekly report");
        assert_eq!(values.values().collect::<Vec<_>>(), ["Ada Lovelace", "a b=c", "http://a.test/?x=1"]);
        assert_eq!(parse_invocation(&all, "join").unwrap().0.id, "Join");
        assert!(parse_invocation(&all, "jo").is_err() && parse_invocation(&all, "name=Ada").is_err());
    }
}
