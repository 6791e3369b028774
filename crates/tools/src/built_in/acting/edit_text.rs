//! Changes or selects one passage of a field's text.

use super::typing::markup;
use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepInput, StepKind, StepRule};
use crate::target::CallTarget;
use host::ActionKind;
use page::act::Locator;
use page::{Page, Ref};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct EditText;

#[derive(Deserialize, JsonSchema)]
pub struct EditTextArgs {
    r#ref: Ref,
    find: String,
    replace: Option<String>,
    markdown: Option<bool>,
    /// Only select it, for a toolbar
    select: Option<bool>,
}

impl EditTextArgs {
    /// Some models fill in every argument, so an empty `replace` beside `select` must not delete the passage.
    fn replacement(&self) -> Option<&str> {
        self.replace
            .as_deref()
            .filter(|replace| self.select != Some(true) || !replace.is_empty() && *replace != self.find)
    }
}

impl Tool for EditText {
    const SPEC: Spec =
        Spec::acting("edit_text", "Replace one passage in a field or editor, keeping the rest.", Tier::Mid);
    const RECORDING: Recording =
        Recording::Step(StepRule { input: Some(StepInput::Text("replace")), ..StepRule::new(StepKind::Types) });
    type Args = EditTextArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        let wrong = |text: &str| Err(ToolError::Failed(text.to_owned()));
        match (args.replacement(), args.select == Some(true)) {
            _ if args.find.is_empty() => return wrong("Give the passage as find. set_field replaces all the text."),
            (None, false) => return wrong("Give replace (empty to delete the passage), or select: true."),
            (Some(_), true) => return wrong("Give replace or select, not both."),
            _ => {}
        }
        let target = CallTarget::locate(page, &Locator::Ref(args.r#ref.to_field())).await?;
        Ok(match args.replacement() {
            Some(replace) => target.typing(replace, false),
            None => target,
        })
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let mut control = target.into_control(Locator::Ref(args.r#ref.to_field()))?;
        perform(page, ActionKind::Operate, async |action| match args.replacement() {
            Some(replace) => action.edit_passage(&mut control, &args.find, replace, markup(args.markdown)).await,
            None => action.select_passage(&mut control, &args.find).await,
        })
        .await
    }
}
